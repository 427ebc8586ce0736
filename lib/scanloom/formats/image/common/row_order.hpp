#pragma once

#include "scanloom/model/image.hpp"

namespace scanloom {

/// How a file's rows lie in the picture that it shows.
struct RowOrder {
  bool right_to_left = false;
  bool bottom_up = false;
  /// The rows, once they are put in order as above, are the picture's columns.
  bool transposed = false;
};

/// The picture with its rows from the top and each from the left.
Image upright(Image stored, RowOrder order);

}  // namespace scanloom
