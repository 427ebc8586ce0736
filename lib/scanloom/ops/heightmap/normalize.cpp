#include "scanloom/ops/heightmap/normalize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "scanloom/base/text.hpp"
#include "scanloom/model/wide_color.hpp"

namespace scanloom {
namespace {

struct SampleRange {
  int lowest = 0;
  int highest = UINT16_MAX;
};

/// Of a set that is not empty.
SampleRange range_of_samples(const SampleSet& samples) {
  SampleRange range;
  while (!samples[range.lowest]) ++range.lowest;
  while (!samples[range.highest]) --range.highest;
  return range;
}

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

SampleSet samples_in_use(const Image& image) {
  SampleSet samples;
  std::vector<WideColor> colors(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_wide(image.layout(), image.row(y), colors);
    for (const WideColor color : colors) {
      if (color.a != 0) samples.set(color.r).set(color.g).set(color.b);
    }
  }
  return samples;
}

std::unique_ptr<RowSource> normalized_rows(Image picture, Diagnostics& warnings) {
  const SampleSet samples = samples_in_use(picture);
  const auto held = std::make_shared<const Image>(std::move(picture));
  if (samples.count() < 2) {
    warnings.warn("every sample is the same, so there is nothing to normalize");
    return rows_of(held);
  }
  const ImageLayout layout{held->size(), held->indexed() ? PixelKind::rgba : held->kind(), 16};
  return rows_from(layout, [held, layout, table = stretch_table(range_of_samples(samples))](int band) {
    return stretched_band(*held, band, layout, table);
  });
}

std::optional<std::string> few_levels_warning(const SampleSet& samples, std::string_view option) {
  constexpr size_t enough_levels = 64;
  if (samples.count() < 2) return std::nullopt;
  std::bitset<256> levels;
  for (size_t value = 0; value < samples.size(); ++value) {
    if (samples[value]) levels.set(value >> 8);
  }
  const SampleRange range = range_of_samples(samples);
  const bool narrow = (range.highest >> 8) - (range.lowest >> 8) < static_cast<int>(enough_levels);
  // Ground of a few terraces has few levels too, but loses nothing.
  if (levels.count() >= enough_levels || (!narrow && samples.count() < 4 * levels.count()))
    return std::nullopt;
  return fmt::format(
      "its samples run from {} to {} of 65535, and the blocks have only {} of 256; {}", range.lowest,
      range.highest, counted(static_cast<int64_t>(levels.count()), "level"),
      narrow ? fmt::format("{} stretches them", option)
             : "some lie far from the rest, as marks for missing data do, so fill those in first");
}

}  // namespace scanloom
