#pragma once

// Art as a console holds it.

#include <vector>

#include "scanloom/base/bytes.hpp"
#include "scanloom/model/console/target.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

using SubPalette = std::vector<ColorCode>;

/// What several pictures may share.
struct TileBank {
  /// The indices of each tile in turn, by rows.
  Bytes tiles;
  /// Each at its full size.
  std::vector<SubPalette> palettes;
  /// Entry 0 stands for transparency, and not for a colour of the picture.
  bool transparent = false;

  [[nodiscard]] int tile_count(const ConsoleTarget& target) const {
    return static_cast<int>(tiles.size()) / (target.tile_side() * target.tile_side());
  }
};

/// A pattern as one cell or sprite shows it. The numbers count in the bank, without the bases.
struct TileEntry {
  uint16_t tile = 0;
  uint8_t palette = 0;
  bool flip_x = false;
  bool flip_y = false;

  bool operator==(const TileEntry&) const = default;
};

struct SpritePiece {
  /// Its top-left, from the frame's anchor.
  Point at;
  TileEntry entry;

  bool operator==(const SpritePiece&) const = default;
};

/// One frame, made of hardware sprites.
struct Metasprite {
  std::vector<SpritePiece> pieces;
  /// The source frame's box, from its anchor.
  Rect box = {};
  /// As in Frame.
  int duration = 0;
  std::string name = {};
};

/// One input: a background's cells, or a sprite's frames.
struct ConsoleArt {
  Grid<TileEntry> cells = {};
  std::vector<Metasprite> frames = {};
  std::vector<Tag> tags = {};
};

/// The colours that all the sub-palettes show, in a row.
Palette shown_palette(const ConsoleTarget& target, const TileBank& bank);

/// What the console shows, as frames on shown_palette. Every entry must lie within the bank.
Sprite shown_on_console(const ConsoleTarget& target, const TileBank& bank, const ConsoleArt& art);

}  // namespace scanloom
