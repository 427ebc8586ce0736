#pragma once

// The rules of each console's video hardware, as one table. A tile is 8x8, and bit 0 is the lowest.

#include <cstdint>
#include <string_view>
#include <vector>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

constexpr int console_tile_side = 8;

/// Where the bits of a tile's pixels lie. Plane n holds bit n of each index, with the left pixel highest.
enum class TileLayout : uint8_t {
  /// Plane n of row y is byte 16 (n / 2) + 2y + n % 2.
  planes_in_pairs,
  /// Byte 8n + y.
  planes_apart,
  /// Byte 4y + n.
  planes_by_row,
  /// Whole indices by rows, with the left pixel in a byte's low bits.
  packed_left_low,
  packed_left_high,
  /// A cell of 16x16, whose plane n of row y is the little-endian word at 32n + 2y.
  wide_planes
};

/// Masks of the bits that hold each part of a map entry or of a sprite's record; 0 for a part that it lacks.
struct EntryBits {
  uint32_t tile = 0;
  uint32_t palette = 0;
  uint32_t flip_x = 0;
  uint32_t flip_y = 0;
};

struct ConsoleColors {
  /// `shades` are 0 for white to 3 for black, and `table` codes are positions among 64 fixed colours.
  enum class Kind : uint8_t { rgb, shades, table };

  Kind kind = Kind::rgb;
  /// Of each channel, and the lowest bit of each in an entry.
  int bits = 0;
  int red = 0;
  int green = 0;
  int blue = 0;
  int bytes = 1;
};

struct ConsoleDepth {
  int bpp = 0;
  TileLayout layout = TileLayout::planes_in_pairs;
  int palettes = 0;
  /// 0 when sprites cannot have this depth.
  int sprite_palettes = 0;
  int sprite_tiles = 0;
  /// How far a sprite's id moves for each tile.
  int sprite_id_step = 1;
};

struct ConsoleSprites {
  std::vector<Size> sizes;
  /// In a record's tile field and, above that, its attribute field.
  EntryBits entry;
  int field_bytes = 1;
  /// How many can be shown: in all, and on one line.
  int most = 0;
  int most_on_a_line = 0;
  /// The hardware finds a sprite's tiles in a sheet of this many columns. With 0 they follow each other.
  int sheet_columns = 0;
  bool by_columns = false;
  /// The hardware ignores the low bits of a large sprite's id.
  bool aligned = false;
  /// They are made of cells in TileLayout::wide_planes.
  bool wide_cells = false;
};

enum class Assembler : uint8_t { ca65, gnu, sdas, rgbds };

struct ConsoleSystem {
  /// Where a map keeps what its entries' low bytes do not hold.
  enum class Attributes : uint8_t {
    /// In the entries, which are words.
    in_entry,
    none,
    /// In a second map, of the entries' high bytes.
    by_cell,
    /// Two bits for each 2x2 cells, and a byte for each 4x4.
    by_block
  };

  /// As `--system` takes it, and as messages spell it.
  std::string_view name;
  std::string_view title;
  /// The first is the usual one.
  std::vector<ConsoleDepth> depths;
  ConsoleColors colors;
  /// In a background, entry 0 of every sub-palette shows the one backdrop colour.
  bool shares_entry_0 = true;
  /// How many a map can reach.
  int tiles = 0;
  EntryBits entry;
  Attributes attributes = Attributes::in_entry;
  /// In cells.
  Size screen_block = {32, 32};
  bool big_endian = false;
  ConsoleSprites sprites;
  Assembler assembler = Assembler::ca65;
};

const std::vector<ConsoleSystem>& console_systems();
std::vector<std::string_view> console_system_names();

}  // namespace scanloom
