#pragma once

// Nearest-neighbour scaling. Pixels are only copied, so their kind, depth and indices are kept.

#include <memory>
#include <vector>

#include "scanloom/model/rows.hpp"

namespace scanloom {

/// A factor for each axis.
struct Scale {
  double x = 1;
  double y = 1;

  bool operator==(const Scale&) const = default;
};

/// Sides round down, to no less than 1. A result too large to render is an Error.
Size scaled_size(Size size, Scale scale);

/// Along one axis, the source pixel under the centre of each of `scaled_length` pixels; of two, the
/// first, as in tmxrasterizer.
std::vector<int> nearest_samples(int source_length, int scaled_length, double factor);

/// Scales band by band, holding only the source bands in use. Bands that no row needs are never read.
std::unique_ptr<RowSource> scale_rows(std::unique_ptr<RowSource> source, Scale scale);

}  // namespace scanloom
