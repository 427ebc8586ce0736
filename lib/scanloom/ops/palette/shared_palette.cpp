#include "scanloom/ops/palette/shared_palette.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/color_depth.hpp"
#include "scanloom/ops/palette/quantise.hpp"

namespace scanloom {
namespace {

constexpr Rgba padding_color{0, 0, 0};

/// The slots that no visible pixel may use.
SlotSet slots_set_aside(const SharedPaletteRules& rules, bool zero_is_transparent) {
  SlotSet aside = rules.reserved;
  if (zero_is_transparent) aside.set(0);
  for (int slot = 0; slot < rules.base.size(); ++slot) {
    if (rules.base.colors[slot].a == 0) aside.set(slot);
  }
  return aside;
}

/// Where the base's padding starts. The first black that pixels can use is a colour, and no padding.
int first_free_slot(const Palette& base, const SlotSet& aside) {
  int end = 0;
  bool has_black = false;
  for (int slot = 0; slot < base.size(); ++slot) {
    const bool black = base.colors[slot] == padding_color;
    if (aside[slot] || (black && has_black)) continue;
    has_black |= black;
    end = slot + 1;
  }
  return end;
}

/// The base, cut to the most entries and grown over the slots set aside.
Palette starting_palette(const SharedPaletteRules& rules, const SlotSet& aside) {
  Palette start = rules.base;
  for (int slot = rules.colors; slot < start.size(); ++slot) {
    if (start.colors[slot] == padding_color) continue;
    throw Error(fmt::format("the base palette uses slot {}, and only {} are allowed", slot, rules.colors))
        .hint("raise --colors");
  }
  int size = std::min(start.size(), rules.colors);
  for (int slot = size; slot < rules.colors; ++slot) size = aside[slot] ? slot + 1 : size;
  start.colors.resize(size, padding_color);
  return start;
}

/// The histogram's colours at a depth, less those that have an entry.
std::vector<ColorCount> colors_wanted(const ColorHistogram& histogram, const std::vector<Rgba>& present,
                                      int bits) {
  std::vector<ColorCount> colors = histogram.colors();
  if (bits == 6) {
    ColorHistogram narrowed(histogram.translucency());
    for (const ColorCount& entry : colors) narrowed.add(at_depth(entry.color, 6), entry.count);
    colors = narrowed.colors();
  }
  std::set<uint32_t> known;
  for (const Rgba color : present) known.insert(at_depth(color, bits).packed());
  std::erase_if(colors, [&](const ColorCount& entry) { return known.contains(entry.color.packed()); });
  return colors;
}

/// 0 for greys, and then twelve steps around the colour wheel from red.
int hue_group(Rgba color) {
  const int high = std::max({color.r, color.g, color.b});
  const int chroma = high - std::min({color.r, color.g, color.b});
  if (chroma < 16) return 0;
  const int sixths = high == color.r   ? 6 * chroma + color.g - color.b
                     : high == color.g ? 2 * chroma + color.b - color.r
                                       : 4 * chroma + color.r - color.g;
  return 1 + (4 * sixths + chroma) / (2 * chroma) % 12;
}

/// Ramps from dark to light. Black comes first, where it is never taken for padding.
auto swatch_order(Rgba color) {
  return std::tuple(color.a != 255, hue_group(color), 2 * color.r + 5 * color.g + color.b, color.packed());
}

}  // namespace

PalettePlan::PalettePlan(const ColorHistogram& histogram, const SharedPaletteRules& rules)
    : bits_(std::min(rules.bits, rules.base.bits)), counted_exactly_(histogram.is_exact()) {
  const bool zero_is_transparent = rules.for_spr || histogram.has_transparency();
  const bool keeps_alpha = histogram.translucency() == Translucency::keep;
  const bool base_serves = rules.marks_transparency && rules.base.transparent_index();
  const SlotSet aside = slots_set_aside(rules, zero_is_transparent && !base_serves);
  start_ = starting_palette(rules, aside);
  start_.bits = bits_;
  if (zero_is_transparent && rules.base.colors.empty()) start_.colors[0] = rules.key.with_alpha(0);
  const int first_free = std::max(rules.base_in_use, first_free_slot(rules.base, aside));
  for (int slot = 0; slot < rules.colors; ++slot) {
    if (aside[slot]) continue;
    if (slot >= first_free) {
      free_slots_.push_back(slot);
    } else {
      fixed_.push_back(keeps_alpha ? start_.colors[slot] : start_.colors[slot].with_alpha(255));
    }
  }
  if (zero_is_transparent && keeps_alpha) fixed_.push_back(clear_color);
  wanted_ = colors_wanted(histogram, fixed_, bits_);
}

std::string PalettePlan::demand() const {
  const std::string colors = counted_exactly_ ? counted(std::ssize(wanted_), "colour") : "over 32768 colours";
  return fmt::format("{} for {}", colors, counted(std::ssize(free_slots_), "free palette slot"));
}

Palette PalettePlan::make(Workers& workers) const {
  std::vector<Rgba> added;
  if (wanted_.size() <= free_slots_.size()) {
    for (const ColorCount& entry : wanted_) added.push_back(entry.color);
  } else if (!free_slots_.empty()) {
    added = quantise(wanted_, static_cast<int>(free_slots_.size()), fixed_, bits_, workers);
  } else if (std::ranges::count(fixed_, clear_color) == std::ssize(fixed_)) {
    throw Error("every palette slot is reserved or transparent").hint("allow more colours, or reserve fewer");
  }
  std::ranges::sort(added, {}, swatch_order);
  added.erase(std::unique(added.begin(), added.end()), added.end());
  Palette palette = start_;
  for (size_t i = 0; i < added.size(); ++i) {
    palette.colors.resize(std::max(palette.size(), free_slots_[i] + 1), padding_color);
    palette.colors[free_slots_[i]] = added[i];
  }
  return palette;
}

}  // namespace scanloom
