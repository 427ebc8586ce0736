#pragma once

// The files that a console loads, by the masks and layouts of model/console/system.hpp. Words have the
// system's byte order.
//   tiles       each tile in turn
//   palettes    each sub-palette at its full size; on the Game Boy, a byte of four shades with entry 0 lowest
//   map         an entry for each cell, by rows or by screen blocks: a word, or its low byte
//   attributes  the entries' high bytes; on the NES, a byte for each 4x4 cells of a block, two bits for each
//   2x2 sprites     for each frame a count, then x, y, tile and attributes for each piece: all bytes, or all
//   words

#include "scanloom/model/console/console_art.hpp"

namespace scanloom {

Bytes encode_console_tiles(const ConsoleTarget& target, ByteView indices);
Bytes decode_console_tiles(const ConsoleTarget& target, ByteView file);

Bytes encode_sub_palettes(const ConsoleTarget& target, const std::vector<SubPalette>& palettes);
std::vector<SubPalette> decode_sub_palettes(const ConsoleTarget& target, ByteView file);

struct ConsoleMapFiles {
  Bytes map;
  /// Empty when the system has no such file.
  Bytes attributes = {};
};

/// Screen blocks are filled out with entries for the bank's first tile.
ConsoleMapFiles encode_console_map(const ConsoleTarget& target, const Grid<TileEntry>& cells);
/// An entry that is not within `bank` is an Error.
Grid<TileEntry> decode_console_map(const ConsoleTarget& target, const ConsoleMapFiles& files, Size cells,
                                   const TileBank& bank);

/// A piece that is too far from its anchor for a field is an Error. `offsets` receives the byte at which each
/// frame starts.
Bytes encode_metasprites(const ConsoleTarget& target, const std::vector<Metasprite>& frames,
                         std::vector<int>& offsets);
/// Fills in the pieces of `frames`.
void decode_metasprites(const ConsoleTarget& target, ByteView file, const TileBank& bank,
                        std::vector<Metasprite>& frames);

}  // namespace scanloom
