#pragma once

// Which neighbours each tile of a sheet stands for. Sides are named on the ground, so on an isometric map
// west is the upper-left side and north-west the top point.

#include <optional>

#include "scanloom/model/map/terrain_set.hpp"

namespace scanloom {

/// Edge bits: W=1, N=2, E=4, S=8. Corner bits: NW=1, NE=2, SE=4, SW=8, so corner n lies between sides n and
/// n+1.
struct Neighbours {
  int edges = 0;
  int corners = 0;

  bool operator==(const Neighbours&) const = default;
};

constexpr int all_sides = 15;

/// Without the corners that touch one of the edges, whose fringe covers them already.
constexpr Neighbours without_covered_corners(Neighbours around) {
  return {around.edges, around.corners & ~(around.edges | around.edges >> 1 | around.edges << 3)};
}

/// The other neighbours.
constexpr Neighbours complement(Neighbours around) {
  return {around.edges ^ all_sides, around.corners ^ all_sides};
}

/// The blob bit of side `n`; that of corner `n` is the next higher one.
constexpr int blob_side_shift(int n) {
  return (2 * n + 6) % 8;
}

/// N=1, NE=2, E=4, ... NW=128, where a corner counts only with both of its edges.
int blob_mask(Neighbours same);
/// TL=1, TR=2, BL=4, BR=8, from corner bits.
int dual_mask(int corners);

/// The columns and rows of tiles in one variant of a sheet.
Size sheet_grid(SheetLayout layout);

/// The columns and rows of the picture that holds a set's base tiles above all its sheets.
Size stack_grid(const TerrainSet& set);
/// The rows there that one frame of the base tiles takes.
int stack_base_rows(const TerrainSet& set);
/// The row there at which a terrain's sheet starts.
int stack_row(const TerrainSet& set, int terrain);

/// Where the sheet's terrain or road lies around the tile at `slot`, counted by rows; nothing for a gap.
std::optional<Neighbours> slot_neighbours(SheetLayout layout, int slot);

/// The slot of a blob or dual sheet for these neighbours.
int blob_slot(Neighbours same);
int dual_slot(int corners);

}  // namespace scanloom
