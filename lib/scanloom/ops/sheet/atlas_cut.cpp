#include "scanloom/ops/sheet/atlas_cut.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

Image turn_anticlockwise(const Image& stored) {
  Image upright(stored.layout().resized({stored.height(), stored.width()}));
  const size_t step = stored.layout().pixel_bytes();
  for (int y = 0; y < upright.height(); ++y) {
    for (int x = 0; x < upright.width(); ++x) {
      std::copy_n(&stored.row(x)[(stored.width() - 1 - y) * step], step, &upright.row(y)[x * step]);
    }
  }
  return upright;
}

Image restore_trimmed_margin(const Image& kept, const AtlasFrame& frame) {
  const std::optional<int> clear_index = kept.palette().transparent_index();
  const bool holds_clear = kept.indexed() ? clear_index.has_value() : kept.layout().channels() % 2 == 0;
  if (!holds_clear) return restore_trimmed_margin(to_rgba(kept), frame);
  Image whole(kept.layout().resized(frame.source_size));
  if (kept.indexed()) std::ranges::fill(whole.bytes(), *clear_index);
  paste(kept, whole, frame.offset);
  return whole;
}

/// Halves round down, so that the centre of an odd side is its middle pixel.
int pivot_to_pixel(double fraction, int side) {
  return static_cast<int>(
      std::clamp<double>(std::ceil(fraction * side - 0.5), -limits::coordinate, limits::coordinate));
}

}  // namespace

Frame cut_atlas_frame(const Image& sheet, const AtlasFrame& frame) {
  Rect stored = frame.area;
  if (frame.rotated) std::swap(stored.w, stored.h);
  if (!Rect::of(sheet.size()).contains(stored)) {
    throw Error(fmt::format("{}x{} pixels at {},{} lie outside the {}x{} sheet", stored.w, stored.h, stored.x,
                            stored.y, sheet.width(), sheet.height()))
        .at(fmt::format("frame \"{}\"", frame.key));
  }
  Frame cut{crop(sheet, stored), frame.duration, {}, frame.key};
  if (frame.rotated) cut.image = turn_anticlockwise(cut.image);
  if (cut.image.size() != frame.source_size) cut.image = restore_trimmed_margin(cut.image, frame);
  if (frame.anchor) {
    cut.anchor = Point{pivot_to_pixel(frame.anchor->x, frame.source_size.w),
                       pivot_to_pixel(frame.anchor->y, frame.source_size.h)};
  }
  return cut;
}

}  // namespace scanloom
