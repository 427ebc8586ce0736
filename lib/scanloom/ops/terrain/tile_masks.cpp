#include "scanloom/ops/terrain/tile_masks.hpp"

#include <algorithm>
#include <array>

namespace scanloom {
namespace {

constexpr int blob_gap = -1;

/// The order of Godot's 12 x 4 autotile template.
// clang-format off
constexpr std::array<int, 48> blob_order{
    16, 20, 84, 80, 213,  92, 116,  87, 28, 125,      124, 112,
    17, 21, 85, 81,  29, 127, 253, 113, 31, 119, blob_gap, 245,
     1,  5, 69, 65,  23, 223, 247, 209, 95, 255,      221, 241,
     0,  4, 68, 64, 117,  71, 197,  93,  7, 199,      215, 193};
// clang-format on

constexpr std::array<int, 16> dual_order{4, 10, 13, 12, 9, 14, 15, 7, 2, 3, 11, 5, 0, 8, 6, 1};

Neighbours blob_neighbours(int mask) {
  Neighbours same;
  for (int n = 0; n < 4; ++n) {
    same.edges |= (mask >> blob_side_shift(n) & 1) << n;
    same.corners |= (mask >> (blob_side_shift(n) + 1) & 1) << n;
  }
  return same;
}

}  // namespace

int blob_mask(Neighbours same) {
  const int corners = without_covered_corners({complement(same).edges, same.corners}).corners;
  int mask = 0;
  for (int n = 0; n < 4; ++n) mask |= ((same.edges >> n & 1) | (corners >> n & 1) << 1) << blob_side_shift(n);
  return mask;
}

int dual_mask(int corners) {
  return (corners & 3) | (corners & 4) << 1 | (corners & 8) >> 1;
}

Size sheet_grid(SheetLayout layout) {
  if (layout == SheetLayout::blob) return {12, 4};
  if (layout == SheetLayout::dual) return {4, 4};
  return {16, layout == SheetLayout::precedence ? 2 : 1};
}

Size stack_grid(const TerrainSet& set) {
  return {sheet_grid(set.layout).w, stack_row(set, static_cast<int>(set.terrains.size()))};
}

int stack_base_rows(const TerrainSet& set) {
  const int columns = sheet_grid(set.layout).w;
  return (static_cast<int>(set.terrains.size()) + columns - 1) / columns;
}

int stack_row(const TerrainSet& set, int terrain) {
  int row = stack_base_rows(set) * set.most_frames();
  for (int n = 1; n < terrain; ++n) row += sheet_grid(set.layout).h * set.variants * set.terrains[n].frames();
  return row;
}

std::optional<Neighbours> slot_neighbours(SheetLayout layout, int slot) {
  if (layout == SheetLayout::blob) {
    if (blob_order[slot] == blob_gap) return std::nullopt;
    return blob_neighbours(blob_order[slot]);
  }
  // dual_mask swaps two bits, and so is its own inverse.
  if (layout == SheetLayout::dual) return Neighbours{0, dual_mask(dual_order[slot])};
  return slot < 16 ? Neighbours{slot, 0} : Neighbours{0, slot - 16};
}

int blob_slot(Neighbours same) {
  return static_cast<int>(std::ranges::find(blob_order, blob_mask(same)) - blob_order.begin());
}

int dual_slot(int corners) {
  return static_cast<int>(std::ranges::find(dual_order, dual_mask(corners)) - dual_order.begin());
}

}  // namespace scanloom
