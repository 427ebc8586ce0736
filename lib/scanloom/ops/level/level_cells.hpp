#pragma once

// The four sources of a level's cells. Each gives every cell's position in the legend.

#include <map>
#include <string_view>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/grid.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/map/level.hpp"

namespace scanloom {

using LegendCells = Grid<uint16_t>;

/// Legend positions by a character's UTF-8 bytes, or by a colour, packed into a number.
using LegendLookup = std::map<uint32_t, uint16_t>;

/// Throws at the key that is not one character, or not a colour of its own.
LegendLookup symbol_lookup(const std::vector<LegendEntry>& legend);
LegendLookup color_lookup(const std::vector<LegendEntry>& legend);

LegendCells cells_from_rows(const std::vector<std::string_view>& rows, const LegendLookup& symbols);
/// The rows of a text file, less the blank lines around them and, unless it is a symbol, the space after
/// them.
LegendCells cells_from_text(std::string_view text, const LegendLookup& symbols);
/// The same where a space is an empty cell, so that a row may be short of the spaces that an editor trimmed.
LegendCells cells_from_trimmed_text(std::string_view text, const LegendLookup& symbols,
                                    Diagnostics& warnings);
LegendCells cells_from_colors(const Image& image, const LegendLookup& colors);
LegendCells cells_from_heights(const Image& image, const std::vector<HeightBand>& bands);

/// "row 3, column 7 (from 0)".
std::string cell_place(Point cell);
/// Throws at `place` unless the cell is on a map of that size.
void check_on_map(Point cell, Size map, const std::string& place);

}  // namespace scanloom
