#include "scanloom/ops/palette/remapper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/model/color_depth.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

std::optional<int> index_for_transparency(const Palette& palette, bool for_spr, bool has_transparency) {
  if (for_spr) return 0;
  if (has_transparency) return palette.transparent_index().value_or(0);
  return std::nullopt;
}

SlotSet slots_for_visible_pixels(const Palette& palette, const SlotSet& reserved, bool keep_off_zero) {
  SlotSet slots;
  for (int index = keep_off_zero ? 1 : 0; index < palette.size(); ++index) {
    slots[index] = !reserved[index] && palette.colors[index].a != 0;
  }
  return slots;
}

bool has_translucent_slot(const Palette& palette, const SlotSet& slots) {
  for (int index = 0; index < palette.size(); ++index) {
    if (slots[index] && is_translucent(palette.colors[index])) return true;
  }
  return false;
}

Palette palette_of_results(Palette palette, std::optional<int> transparent, bool flatten) {
  for (Rgba& color : palette.colors) color.a = flatten && color.a != 0 ? 255 : color.a;
  if (transparent) palette.colors.at(*transparent).a = 0;
  return palette;
}

SlotSet with_slot(SlotSet slots, std::optional<int> slot) {
  return slot ? slots.set(*slot) : slots;
}

}  // namespace

Remapper::Remapper(const Palette& palette, const RemapRules& rules, bool input_has_transparency)
    : rules_(rules),
      transparent_(index_for_transparency(palette, rules.for_spr, input_has_transparency)),
      visible_(slots_for_visible_pixels(palette, rules.reserved, transparent_ == 0)),
      flattens_(rules.translucency == Translucency::flatten || !has_translucent_slot(palette, visible_)),
      entries_(palette_of_results(palette, transparent_, flattens_), with_slot(visible_, transparent_)) {}

/// Leaves `colors` as they were matched: flattened, and at the palette's depth.
void Remapper::find_row(std::span<Rgba> colors, std::span<uint8_t> indices) const {
  if (transparent_ && flattens_)
    std::ranges::transform(colors, colors.begin(), [](Rgba c) { return flattened(c); });
  if (palette().bits == 6)
    std::ranges::transform(colors, colors.begin(), [](Rgba c) { return at_depth(c, 6); });
  if (visible_.none() && std::ranges::any_of(colors, [](Rgba color) { return color.a != 0; })) {
    throw Error("every entry of the palette is reserved or transparent")
        .hint("add colours to it, or reserve fewer");
  }
  entries_.find_all(colors, indices);
}

std::vector<int> Remapper::lost_entries() const {
  constexpr int noticeable_distance = 3 * 8 * 8;
  std::vector<int> lost;
  for (int index = 0; index < palette().size() && visible_.any(); ++index) {
    const Rgba color = palette().colors[index].with_alpha(255);
    if (palette().colors[index].a == 0 && color_distance(color, nearest_color(color)) > noticeable_distance)
      lost.push_back(index);
  }
  return lost;
}

Rgba Remapper::nearest_color(Rgba color) const {
  return palette().colors[entries_.find(at_depth(color, palette().bits))];
}

bool Remapper::has_entry_for(Rgba color) const {
  return is_on_palette(color, entries_.find(at_depth(color, palette().bits)));
}

bool Remapper::is_on_palette(Rgba color, uint8_t index) const {
  return color.a == 0 || at_depth(color, palette().bits) == palette().colors[index];
}

Error Remapper::off_palette(Point pixel, Rgba color, uint8_t index) const {
  const std::string place = fmt::format("pixel ({},{})", pixel.x, pixel.y);
  for (int entry = 0; entry < palette().size(); ++entry) {
    const Rgba held = palette().colors[entry];
    if (visible_[entry] || held.with_alpha(255) != at_depth(color, palette().bits)) continue;
    const bool clear = held.a == 0;
    return Error(fmt::format("only the {} entry {} is {}", clear ? "transparent" : "reserved", entry,
                             color_text(color)))
        .at(place)
        .hint(clear
                  ? fmt::format("give --transparent '{}' if it is a colour key, or else an entry of its own",
                                color_text(color))
                  : "repaint it, or reserve fewer");
  }
  return Error(fmt::format("{} is not on the palette; the nearest entry is {}, {}", color_text(color), index,
                           color_text(palette().colors[index])))
      .at(place)
      .hint("repaint it, add it to the palette, or leave out --exact");
}

/// `top` is the row of the whole picture at which `source` starts.
void Remapper::remap_rows(const Image& source, Rect area, int top, Image& target) const {
  std::vector<Rgba> colors(source.width());
  ErrorDiffusion diffusion(rules_.dither == Dither::floyd ? source.width() : 0);
  for (int y = area.y; y < area.bottom(); ++y) {
    const std::span<uint8_t> indices = target.row(y);
    pixels_to_rgba(source.layout(), source.row(y), colors);
    find_row(colors, indices);
    if (rules_.exact) {
      pixels_to_rgba(source.layout(), source.row(y), colors);
      for (int x = 0; x < source.width(); ++x) {
        if (!is_on_palette(colors[x], indices[x])) throw off_palette({x, top + y}, colors[x], indices[x]);
      }
    } else if (rules_.dither == Dither::ordered) {
      dither_row_ordered(entries_, colors, top + y, indices);
    } else if (rules_.dither == Dither::floyd) {
      diffusion.dither_row(entries_, colors, indices);
    }
  }
}

Image Remapper::remap_band(const Image& rows, int top) const {
  if (rows.indexed() && top == 0 && rules_.dither == Dither::none) return remap_indices(rows, {});
  Image result({rows.size(), PixelKind::indexed, 8, palette()});
  remap_rows(rows, Rect::of(rows.size()), top, result);
  return result;
}

Image Remapper::remap(const Image& image, Workers& workers) const {
  if (image.indexed() || rules_.dither == Dither::floyd) return remap_band(image, 0);
  Image result({image.size(), PixelKind::indexed, 8, palette()});
  workers.for_each(band_count(image.size()), [&](size_t band) {
    remap_rows(image, band_area(image.size(), static_cast<int>(band)), 0, result);
  });
  return result;
}

Image Remapper::remap_indices(const Image& image, const SlotSet& kept) const {
  Image result({image.size(), PixelKind::indexed, 8, palette()});
  std::array<uint8_t, 256> table{};
  SlotSet known;
  for (int y = 0; y < image.height(); ++y) {
    const ByteView from = image.row(y);
    const std::span<uint8_t> to = result.row(y);
    for (int x = 0; x < image.width(); ++x) {
      const uint8_t index = from[x];
      if (!known[index] && !kept[index]) {
        const Rgba color = image.palette().colors.at(index);
        Rgba matched = color;
        find_row({&matched, 1}, {&table[index], 1});
        if (rules_.exact && !is_on_palette(color, table[index]))
          throw off_palette({x, y}, color, table[index]);
        known.set(index);
      }
      to[x] = kept[index] ? index : table[index];
    }
  }
  return result;
}

}  // namespace scanloom
