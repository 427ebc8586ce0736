#pragma once

// Gives each block a sub-palette that holds all its colours.

#include "scanloom/model/console/console_art.hpp"
#include "scanloom/ops/console/narrow.hpp"
#include "scanloom/ops/console/pack_palettes.hpp"
#include "scanloom/ops/palette/dither.hpp"

namespace scanloom {

/// What the user allows and asks for, within what the target has.
struct FitRules {
  ConsoleTarget target;
  int most_palettes = 0;
  int most_tiles = 0;
  /// The entries of fixed sub-palettes, in a row; empty when they are to be found.
  std::vector<Rgba> given = {};
  std::optional<Rgba> backdrop = {};
  bool keep_duplicates = false;
  bool may_flip = false;
  bool reduce = false;
  Dither dither = Dither::none;
};

/// Blocks as indices.
struct IndexedBlocks {
  /// They may be short. An entry 0 that is transparent is clear_code.
  std::vector<SubPalette> palettes = {};
  /// Each block's in turn.
  Bytes indices = {};
  Bytes palette_of = {};
};

struct ExactFit {
  /// After a misfit, only the sub-palettes that came nearest, if any.
  IndexedBlocks blocks = {};
  std::optional<Misfit> misfit = {};
  /// The art's own indices are kept, or the sub-palettes were given, and these are their entries.
  std::vector<ColorCode> fixed_entries = {};
  bool kept_indices = false;
  /// When an artist's layout was nearly kept.
  std::optional<std::string> warning = {};
};

/// By the art's own indices, the given sub-palettes, or else the fewest that can be found.
ExactFit fit_exactly(const BlockArt& art, const CodedBlocks& coded, const FitRules& rules);

/// The sub-palettes that the rules leave no choice about; empty when they do.
std::vector<SubPalette> fixed_sub_palettes(const CodedBlocks& coded, const FitRules& rules);

/// Whether entry 0 stands for transparency in every sub-palette.
inline bool has_clear_entry_0(const CodedBlocks& coded, const ConsoleTarget& target) {
  return target.sprite || (coded.has_clear && target.shares_entry_0());
}

/// Orders the entries from `first` on.
void sort_light_to_dark(SubPalette& palette, size_t first, const ConsoleTarget& target);

}  // namespace scanloom
