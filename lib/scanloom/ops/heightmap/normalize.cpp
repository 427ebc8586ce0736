#include "scanloom/ops/heightmap/normalize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "scanloom/base/text.hpp"
#include "scanloom/model/wide_color.hpp"

namespace scanloom {
namespace {

/// Each 16-bit value as it is after the stretch.
std::vector<uint16_t> stretch_table(SampleRange range) {
  const int64_t span = range.highest - range.lowest;
  std::vector<uint16_t> table(UINT16_MAX + 1);
  for (int64_t value = range.lowest; value <= range.highest; ++value)
    table[value] = static_cast<uint16_t>(((value - range.lowest) * UINT16_MAX + span / 2) / span);
  return table;
}

Image stretched_band(const Image& picture, int band, const ImageLayout& layout,
                     const std::vector<uint16_t>& table) {
  const Rect area = band_area(layout.size, band);
  Image rows(layout.resized(area.size()));
  std::vector<WideColor> colors(area.w);
  for (int y = 0; y < area.h; ++y) {
    pixels_to_wide(picture.layout(), picture.row(area.y + y), colors);
    for (WideColor& color : colors) color = {table[color.r], table[color.g], table[color.b], color.a};
    wide_to_pixels(rows.layout(), colors, rows.row(y));
  }
  return rows;
}

}  // namespace

SampleRange SampleRange::of(const Image& image) {
  SampleRange range;
  std::vector<WideColor> colors(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_wide(image.layout(), image.row(y), colors);
    for (const WideColor color : colors) {
      if (color.a != 0)
        range.add({std::min({color.r, color.g, color.b}), std::max({color.r, color.g, color.b})});
    }
  }
  return range;
}

void SampleRange::add(SampleRange other) {
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
}

std::unique_ptr<RowSource> normalized_rows(Image picture, Diagnostics& warnings) {
  const SampleRange range = SampleRange::of(picture);
  const auto held = std::make_shared<const Image>(std::move(picture));
  if (range.lowest >= range.highest) {
    warnings.warn("every sample is the same, so there is nothing to normalize");
    return rows_of(held);
  }
  const ImageLayout layout{held->size(), held->indexed() ? PixelKind::rgba : held->kind(), 16};
  return rows_from(layout, [held, layout, table = stretch_table(range)](int band) {
    return stretched_band(*held, band, layout, table);
  });
}

std::optional<std::string> few_levels_warning(SampleRange range) {
  constexpr int enough_levels = 64;
  const int levels = (range.highest >> 8) - (range.lowest >> 8) + 1;
  if (range.lowest >= range.highest || levels >= enough_levels) return std::nullopt;
  return fmt::format("its samples run from {} to {} of 65535, so the blocks have only {} of 256",
                     range.lowest, range.highest, counted(levels, "level"));
}

}  // namespace scanloom
