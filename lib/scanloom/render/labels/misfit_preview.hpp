#pragma once

#include <vector>

#include "scanloom/model/image.hpp"

namespace scanloom {

struct MarkedPicture {
  /// 8-bit RGBA.
  Image image;
  std::vector<Rect> marks = {};
};

/// The pictures enlarged, in rows. Each mark gets a red outline and, when there are any, the rest is dimmed.
Image draw_misfit_preview(const std::vector<MarkedPicture>& pictures);

}  // namespace scanloom
