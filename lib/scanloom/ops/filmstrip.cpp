#include "scanloom/ops/filmstrip.hpp"

#include "scanloom/base/limits.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

ImageLayout strip_layout(const std::vector<std::unique_ptr<RowSource>>& frames) {
  const ImageLayout& first = frames.front()->layout();
  const int64_t width = first.size.w * std::ssize(frames);
  limits::check_image_size(width, first.size.h, limits::rendered_pixels);
  const Size size{static_cast<int>(width), first.size.h};
  std::vector<PaletteUse> uses;
  uses.reserve(frames.size());
  for (const auto& frame : frames) uses.push_back({&frame->layout().palette, std::bitset<256>().set()});
  if (std::optional<Palette> palette = common_palette(uses))
    return {size, PixelKind::indexed, 8, std::move(*palette)};
  const bool alike = std::ranges::all_of(frames, [&](const auto& frame) { return frame->layout() == first; });
  return alike ? first.resized(size) : ImageLayout{size, PixelKind::rgba};
}

}  // namespace

std::unique_ptr<RowSource> filmstrip_rows(std::vector<std::unique_ptr<RowSource>> frames) {
  const ImageLayout layout = strip_layout(frames);
  const auto parts = std::make_shared<decltype(frames)>(std::move(frames));
  return rows_from(layout, [layout, parts](int band) {
    Image strip(layout.resized(band_area(layout.size, band).size()));
    Point corner;
    for (const std::unique_ptr<RowSource>& frame : *parts) {
      Image part = frame->read_band(band);
      if (part.kind() != layout.kind || part.depth() != layout.depth) part = to_rgba(part);
      paste(part, strip, corner);
      corner.x += part.width();
    }
    return strip;
  });
}

}  // namespace scanloom
