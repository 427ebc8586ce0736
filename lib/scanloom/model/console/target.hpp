#pragma once

#include <optional>
#include <vector>

#include "scanloom/model/color.hpp"
#include "scanloom/model/console/system.hpp"

namespace scanloom {

/// A palette entry as the hardware holds it.
using ColorCode = uint16_t;
/// Stands for a transparent pixel. No system uses this bit.
constexpr ColorCode clear_code = 0x8000;
constexpr int nes_table_colors = 64;

/// What art is made for: a system's backgrounds or sprites, at one depth and one place in its memory.
///
/// A pattern is what one map entry or sprite record shows: a tile, or all the tiles of a hardware sprite. A
/// block is what must keep to one sub-palette: a pattern, or on the NES 2x2 cells of a background.
struct ConsoleTarget {
  const ConsoleSystem* system = nullptr;
  ConsoleDepth depth = {};
  /// The size of the hardware sprites; absent for backgrounds.
  std::optional<Size> sprite = {};
  int tile_base = 0;
  int palette_base = 0;
  bool screenblocks = false;
  /// The colours of the NES's codes; empty for our own table.
  std::vector<Rgba> master = {};

  /// Takes the system's depth of that many bits, or its usual one. Throws when the members ask for what the
  /// hardware lacks.
  void settle(std::optional<int> bpp);

  [[nodiscard]] int palette_size() const { return 1 << depth.bpp; }
  /// These two leave out what lies below the bases.
  [[nodiscard]] int most_palettes() const {
    return (sprite ? depth.sprite_palettes : depth.palettes) - palette_base;
  }
  [[nodiscard]] int most_tiles() const { return (sprite ? depth.sprite_tiles : system->tiles) - tile_base; }
  [[nodiscard]] const EntryBits& entry() const { return sprite ? system->sprites.entry : system->entry; }
  [[nodiscard]] bool can_flip() const { return entry().flip_x != 0; }
  [[nodiscard]] bool shares_entry_0() const { return sprite || system->shares_entry_0; }
  [[nodiscard]] bool has_shades() const { return system->colors.kind == ConsoleColors::Kind::shades; }

  [[nodiscard]] TileLayout tile_layout() const;
  [[nodiscard]] int tile_side() const;
  [[nodiscard]] Size pattern() const { return sprite.value_or(Size{console_tile_side, console_tile_side}); }
  [[nodiscard]] Size block() const;
  /// The number of the first tile of a bank's pattern, and how far from that its tile in a column and row
  /// lies.
  [[nodiscard]] int first_tile(int pattern_number) const;
  [[nodiscard]] int tile_offset(Point part) const;
  /// How many patterns fit in that many tiles.
  [[nodiscard]] int patterns_in(int tiles) const;

  /// Channels are widened by repeating their bits.
  [[nodiscard]] Rgba color_of(ColorCode code) const;
  /// Channels, or a colour's brightness, are narrowed by shifting. The NES takes the nearest of its table.
  [[nodiscard]] ColorCode code_of(Rgba color) const;
  /// The code whose colour is nearest, which shifting does not always give.
  [[nodiscard]] ColorCode nearest_code(Rgba color) const;
};

/// From 0 to 255, by the weights of Rec. 601.
constexpr int brightness(Rgba color) {
  return (299 * color.r + 587 * color.g + 114 * color.b + 500) / 1000;
}

}  // namespace scanloom
