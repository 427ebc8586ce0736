#include "scanloom/ops/compare/difference_picture.hpp"

#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

// The palette is the greys from dark to light, the blues likewise, then the marks in PixelMark's order.
constexpr int faint_shades = 16;

Palette difference_palette() {
  Palette palette;
  for (const int tint : {0, 40}) {
    for (int shade = 0; shade < faint_shades; ++shade) {
      const int level = 255 - 6 * (faint_shades - 1 - shade);
      palette.colors.push_back({static_cast<uint8_t>(level - tint), static_cast<uint8_t>(level - tint / 2),
                                static_cast<uint8_t>(level)});
    }
  }
  for (const Rgba mark : {color_change_mark, index_change_mark, only_expected_mark, only_actual_mark})
    palette.colors.push_back(mark);
  return palette;
}

/// The brightness of a colour over white.
uint8_t faint_shade(Rgba color) {
  const int darkness = 255 - (2 * color.r + 5 * color.g + color.b) / 8;
  return static_cast<uint8_t>(faint_shades - 1 - (darkness * color.a * faint_shades >> 16));
}

void paint_faint_row(const Image& actual, int y, const PixelRules& rules, std::span<uint8_t> out) {
  std::vector<Rgba> colors(out.size(), clear_color);
  if (y < actual.height())
    pixels_to_rgba(actual.layout(), actual.row(y), std::span(colors).first(actual.width()));
  std::ranges::transform(colors, out.begin(), faint_shade);
  for (const Rect region : rules.ignored) {
    const Rect part = intersect(region, {0, y, static_cast<int>(out.size()), 1});
    for (uint8_t& index : out.subspan(part.x, part.w)) index = faint_shades + index % faint_shades;
  }
}

ImageLayout difference_layout(Size expected, Size actual) {
  return {covering_size(expected, actual), PixelKind::indexed, 8, difference_palette()};
}

Image paint_difference(const Image& expected, const Image& actual, const PixelRules& rules,
                       ImageLayout layout) {
  Image picture(std::move(layout));
  const Grid<PixelMark> marks = mark_changes(expected, actual, rules, picture.size());
  for (int y = 0; y < picture.height(); ++y) {
    paint_faint_row(actual, y, rules, picture.row(y));
    std::ranges::transform(marks.row(y), picture.row(y), picture.row(y).begin(),
                           [](PixelMark mark, uint8_t faint) {
                             return mark == PixelMark::same
                                        ? faint
                                        : static_cast<uint8_t>(2 * faint_shades - 1 + static_cast<int>(mark));
                           });
  }
  return picture;
}

}  // namespace

Image difference_picture(const Image& expected, const Image& actual, const PixelRules& rules) {
  return paint_difference(expected, actual, rules, difference_layout(expected.size(), actual.size()));
}

bool is_marked(uint8_t index) {
  return index >= 2 * faint_shades;
}

Image coarse_marks(const Image& difference, int step) {
  Image marks(difference.layout().resized(
      {(difference.width() + step - 1) / step, (difference.height() + step - 1) / step}));
  marks.palette().colors[0] = clear_color;
  for (int y = 0; y < difference.height(); ++y) {
    const ByteView row = difference.row(y);
    const std::span<uint8_t> coarse = marks.row(y / step);
    for (int x = 0; x < difference.width(); ++x) {
      if (is_marked(row[x])) coarse[x / step] = row[x];
    }
  }
  return marks;
}

std::unique_ptr<RowSource> difference_rows(RowSource& expected, RowSource& actual, const PixelRules& rules) {
  const ImageLayout layout = difference_layout(expected.layout().size, actual.layout().size);
  return rows_from(layout, [&expected, &actual, rules, layout](int band) {
    const Rect area = band_area(layout.size, band);
    return paint_difference(band_or_nothing(expected, band), band_or_nothing(actual, band),
                            rules.seen_from(area.corner()), layout.resized(area.size()));
  });
}

}  // namespace scanloom
