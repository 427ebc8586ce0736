#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "scanloom/base/error.hpp"
#include "scanloom/model/rows.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/dither.hpp"

namespace scanloom {

struct RemapRules {
  /// Indices that no mapped pixel gets.
  SlotSet reserved = {};
  Dither dither = Dither::none;
  /// A pixel that is not on the palette is an Error.
  bool exact = false;
  /// Index 0 is the transparent one, whatever the palette and the input say.
  bool for_spr = false;
  /// Whether the output can hold translucent entries.
  Translucency translucency = Translucency::flatten;
};

/// Gives pixels the indices of the nearest entries of one palette, at that palette's depth.
class Remapper {
 public:
  Remapper(const Palette& palette, const RemapRules& rules, bool input_has_transparency);

  /// The palette of the results, in which the transparent index is marked.
  [[nodiscard]] const Palette& palette() const { return entries_.palette(); }
  /// Whether translucent pixels become opaque or transparent.
  [[nodiscard]] bool flattens() const { return flattens_; }
  [[nodiscard]] const RemapRules& rules() const { return rules_; }
  /// The transparent entries, when no entry for visible pixels has nearly their colour.
  [[nodiscard]] std::vector<int> lost_entries() const;
  /// What a visible pixel of this colour becomes, undithered.
  [[nodiscard]] Rgba nearest_color(Rgba color) const;
  /// Whether a pixel of this colour keeps it.
  [[nodiscard]] bool has_entry_for(Rgba color) const;

  [[nodiscard]] Image remap(const Image& image, Workers& workers) const;
  /// Maps a band that starts at row `top` of its picture. Error diffusion needs the whole picture.
  [[nodiscard]] Image remap_band(const Image& rows, int top) const;
  /// Maps an indexed picture without dithering, leaving the `kept` indices as they are.
  [[nodiscard]] Image remap_indices(const Image& image, const SlotSet& kept) const;

 private:
  void remap_rows(const Image& source, Rect area, int top, Image& target) const;
  void find_row(std::span<Rgba> colors, std::span<uint8_t> indices) const;
  [[nodiscard]] bool is_on_palette(Rgba color, uint8_t index) const;
  [[nodiscard]] Error off_palette(Point pixel, Rgba color, uint8_t index) const;

  RemapRules rules_;
  /// The index of transparent pixels, when the input or the output has such.
  std::optional<int> transparent_;
  /// The indices for visible pixels.
  SlotSet visible_;
  bool flattens_;
  NearestEntry entries_;
};

/// A palette and the rules for mapping onto it. A remapper gets quicker as it meets colours, so the files of
/// a batch share one of these, from any thread.
class TargetPalette {
 public:
  TargetPalette(Palette palette, const RemapRules& rules) : palette_(std::move(palette)), rules_(rules) {}

  [[nodiscard]] const Palette& palette() const { return palette_; }
  [[nodiscard]] const RemapRules& rules() const { return rules_; }

  [[nodiscard]] const Remapper& remapper(bool input_has_transparency) const {
    const std::lock_guard lock(mutex_);
    std::optional<Remapper>& made = remappers_[input_has_transparency ? 1 : 0];
    return made ? *made : made.emplace(palette_, rules_, input_has_transparency);
  }

 private:
  Palette palette_;
  RemapRules rules_;
  mutable std::mutex mutex_;
  mutable std::array<std::optional<Remapper>, 2> remappers_;
};

}  // namespace scanloom
