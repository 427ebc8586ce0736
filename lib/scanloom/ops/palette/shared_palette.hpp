#pragma once

#include <string>

#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/nearest_entry.hpp"

namespace scanloom {

struct SharedPaletteRules {
  /// The most entries, reserved ones included.
  int colors = 256;
  /// The depth at which colours are told apart: 6 or 8.
  int bits = 8;
  SlotSet reserved = {};
  /// Leaves slot 0 free even when no pixel is transparent, as SPR needs.
  bool for_spr = false;
  /// The colour of slot 0 when that is left free and there is no base.
  Rgba key = {};
  /// Entries that keep their slots.
  Palette base = {};
  /// So many of the base's entries are known to be in use, even where they look like padding.
  int base_in_use = 0;
  /// Whether the result can say which entry is transparent, so that the base's own serves in place of slot 0.
  bool marks_transparency = false;
};

/// The colours that need a slot, and the slots that they can have.
class PalettePlan {
 public:
  /// A base that does not fit `rules.colors` is an Error.
  PalettePlan(const ColorHistogram& histogram, const SharedPaletteRules& rules);

  /// Whether every colour can have an entry.
  [[nodiscard]] bool fits() const { return counted_exactly_ && wanted_.size() <= free_slots_.size(); }
  /// Such as "300 colours for 255 free palette slots".
  [[nodiscard]] std::string demand() const;

  /// Exact when the colours fit, and else quantised. New entries are ordered by hue and brightness.
  [[nodiscard]] Palette make(Workers& workers) const;

 private:
  int bits_;
  bool counted_exactly_;
  /// The result without the new colours.
  Palette start_;
  /// The entries of `start_` that pixels may use.
  std::vector<Rgba> fixed_;
  std::vector<int> free_slots_;
  std::vector<ColorCount> wanted_;
};

}  // namespace scanloom
