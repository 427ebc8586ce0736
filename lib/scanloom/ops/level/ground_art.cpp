#include "scanloom/ops/level/ground_art.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/ops/terrain/terrain_layers.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

/// Tiled keeps properties on tiles, so each further kind of one terrain takes its tile from a further tileset
/// over the same picture.
void add_ground_layer(TileMap& map, const TerrainSet& set, const LevelGround& ground) {
  std::vector<size_t> kinds_so_far(set.terrains.size());
  std::vector<Gid> gids;
  for (const CellKind& kind : ground.kinds()) {
    if (kind.terrain == empty_terrain) {
      gids.push_back(0);
      continue;
    }
    const size_t copy = kinds_so_far[kind.terrain]++;
    if (copy == map.tilesets.size()) {
      Tileset base = base_tileset(set);
      if (copy > 0) base.name = fmt::format("ground {}", copy + 1);
      append_tileset(map, {.tileset = std::move(base)});
    }
    Tileset& tileset = map.tilesets[copy].tileset;

    Tile& tile = tileset.describe(kind.terrain);
    tile.type = set.terrains[kind.terrain].name;
    tile.properties = kind.all_properties();
    gids.push_back(map.tilesets[copy].first_gid + kind.terrain);
  }
  if (map.tilesets.empty()) append_tileset(map, {.tileset = base_tileset(set)});
  Grid<Gid> cells(ground.size());
  std::ranges::transform(ground.cells().cells(), cells.cells().begin(),
                         [&](uint16_t kind) { return gids[kind]; });
  map.layers.push_back({.name = "ground", .cells = std::move(cells)});
}

class TerrainSetGround : public GroundArt {
 public:
  TerrainSetGround(const Level& level, TerrainSet set) : set_(std::move(set)) {
    if (!level.wang_set.empty() || !level.precedence.empty()) {
      throw Error(fmt::format("{} is no Tiled tileset, and has its own order", level.terrain))
          .at(level.wang_set.empty() ? "precedence" : "wangset");
    }
    for (const Terrain& terrain : set_.terrains) terrains.names.push_back(terrain.name);
    choose_projection(level, set_.tile, set_.iso);
    if (set_.layout == SheetLayout::dual && projection.kind != ProjectionKind::square &&
        projection.kind != ProjectionKind::diamond)
      throw Error("dual tiles need a square or diamond map").at("projection");
  }

  [[nodiscard]] TileMap lay(const LevelGround& ground, uint64_t seed,
                            Diagnostics& /*warnings*/) const override {
    TileMap map{projection, ground.size()};
    add_ground_layer(map, set_, ground);
    if (set_.layout == SheetLayout::dual) {
      add_dual_layers(map, set_, ground.terrains(), seed);
    } else {
      add_transition_layers(map, set_, ground.terrains(), seed);
    }
    return map;
  }

  [[nodiscard]] bool holds_traits() const override { return true; }

 private:
  TerrainSet set_;
};

}  // namespace

void GroundArt::choose_projection(const Level& level, Size tile, bool diamonds) {
  const ProjectionKind kind =
      level.projection.value_or(diamonds ? ProjectionKind::diamond : ProjectionKind::square);
  if (diamonds == (kind == ProjectionKind::square)) {
    throw Error(fmt::format("the tiles of {} are {}", level.ldtk ? level.ldtk->project : level.terrain,
                            diamonds ? "diamonds" : "square"))
        .at("projection")
        .hint(diamonds ? "use diamond, staggered or slide, or make square tiles"
                       : "use square, or make them with `scanloom transitions --iso`");
  }
  projection = {kind, tile};
}

std::unique_ptr<GroundArt> terrain_set_ground(const Level& level, TerrainSet set) {
  return std::make_unique<TerrainSetGround>(level, std::move(set));
}

}  // namespace scanloom
