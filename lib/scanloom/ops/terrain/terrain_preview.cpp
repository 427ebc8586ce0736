#include "scanloom/ops/terrain/terrain_preview.hpp"

#include <algorithm>
#include <array>

#include "scanloom/ops/terrain/terrain_layers.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

// clang-format off
constexpr std::array<std::string_view, 7> preview_patch{
    "........",
    "..##..#.",
    ".####...",
    ".#.###..",
    ".######.",
    "..####..",
    "........"};
// clang-format on
constexpr Size preview_patch_size{8, 7};

/// One patch for each pair, in about as many rows as columns.
Grid<uint8_t> preview_terrains(int count) {
  const int pairs = std::max(1, count * (count - 1) / 2);
  int columns = 1;
  while (columns * columns < pairs) ++columns;
  Grid<uint8_t> terrains(
      {columns * preview_patch_size.w, (pairs + columns - 1) / columns * preview_patch_size.h});
  int pair = 0;
  for (int low = 0; low < count; ++low) {
    for (int high = low + 1; high < count; ++high, ++pair) {
      const Point corner{pair % columns * preview_patch_size.w, pair / columns * preview_patch_size.h};
      for (int y = 0; y < preview_patch_size.h; ++y) {
        std::ranges::transform(preview_patch[y], &terrains[corner + Point{0, y}],
                               [&](char mark) { return static_cast<uint8_t>(mark == '#' ? high : low); });
      }
    }
  }
  return terrains;
}

}  // namespace

TileMap terrain_preview(const TerrainSet& set) {
  const Grid<uint8_t> terrains = preview_terrains(static_cast<int>(set.terrains.size()));
  TileMap map{{set.iso ? ProjectionKind::diamond : ProjectionKind::square, set.tile}, terrains.size()};
  const Gid first = append_tileset(map, {.tileset = base_tileset(set)}).first_gid;
  Grid<Gid> ground(terrains.size());
  std::ranges::transform(terrains.cells(), ground.cells().begin(),
                         [&](uint8_t terrain) { return first + terrain; });
  map.layers.push_back({.name = "ground", .cells = std::move(ground)});
  add_transition_layers(map, set, terrains, 0);
  return map;
}

}  // namespace scanloom
