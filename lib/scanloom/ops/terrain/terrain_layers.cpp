#include "scanloom/ops/terrain/terrain_layers.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "scanloom/base/limits.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"
#include "scanloom/ops/terrain/tile_masks.hpp"

namespace scanloom {
namespace {

constexpr uint64_t terrain_bit(int terrain) {
  return terrain == no_terrain ? 0 : uint64_t{1} << terrain;
}

/// The terrains around a cell, numbered as CellLattice does. The cell's own continues past the map's border.
struct Surroundings {
  Surroundings(const Grid<uint8_t>& terrains, const CellLattice& lattice, Point cell) : own(terrains[cell]) {
    const auto at = [&](Point other, uint8_t outside) {
      return terrains.contains(other) ? terrains[other] : outside;
    };
    for (int n = 0; n < 4; ++n) sides[n] = at(lattice.across_side(cell, n), own);
    for (int n = 0; n < 4; ++n) corners[n] = at(lattice.across_corner(cell, n), own);
  }

  /// One bit for each terrain.
  [[nodiscard]] uint64_t present() const {
    uint64_t bits = terrain_bit(own);
    for (int n = 0; n < 4; ++n) bits |= terrain_bit(sides[n]) | terrain_bit(corners[n]);
    return bits;
  }

  template <typename Test>
  [[nodiscard]] Neighbours where(Test test) const {
    Neighbours found;
    for (int n = 0; n < 4; ++n) {
      found.edges |= (test(sides[n]) ? 1 : 0) << n;
      found.corners |= (test(corners[n]) ? 1 : 0) << n;
    }
    return found;
  }

  uint8_t own;
  std::array<uint8_t, 4> sides{};
  std::array<uint8_t, 4> corners{};
};

/// The bits of the terrains above this one.
constexpr uint64_t terrains_above(int terrain) {
  return ~uint64_t{1} << terrain;
}

/// Two layers for each terrain, made when first drawn on. The lowest has no sheet, and its first layer holds
/// the base tiles that show where a blob or dual tile draws back.
class TransitionLayers {
 public:
  TransitionLayers(TileMap& map, const TerrainSet& set, const Grid<uint8_t>& terrains, uint64_t seed)
      : set_(set),
        terrains_(terrains),
        lattice_(map.projection.kind),
        seed_(seed),
        grids_(2 * set.terrains.size()) {
    first_gids_.push_back(map.tilesets.front().first_gid);
    for (size_t n = 1; n < set.terrains.size(); ++n) {
      first_gids_.push_back(
          append_tileset(map, {.tileset = overlay_tileset(set, set.terrains[n])}).first_gid);
    }
  }

  void lay(Point cell) {
    const Surroundings around(terrains_, lattice_, cell);
    if (set_.layout == SheetLayout::dual) return lay_duals(cell, around);
    if (around.own == no_terrain) return;
    if (set_.layout == SheetLayout::precedence) lay_overlays(cell, around);
    if (set_.layout == SheetLayout::blob) lay_blobs(cell, around);
  }

  void move_into(TileMap& map) {
    for (size_t n = 0; n < grids_.size(); ++n) {
      if (grids_[n].size().area() > 0)
        map.layers.push_back({.name = layer_name(n), .cells = std::move(grids_[n])});
    }
  }

 private:
  [[nodiscard]] std::string layer_name(size_t layer) const {
    if (layer == 0) return "underlay";
    const char* part = set_.layout != SheetLayout::precedence ? "" : layer % 2 == 0 ? " edges" : " corners";
    return set_.terrains[layer / 2].name + part;
  }

  void put(int layer, Point cell, Gid gid) {
    if (grids_[layer].size().area() == 0) grids_[layer] = Grid<Gid>(terrains_.size());
    grids_[layer][cell] = gid;
  }

  void put_slot(int terrain, int part, Point cell, int slot) {
    const uint64_t variant =
        set_.variants == 1 ? 0 : cell_random(seed_ * limits::terrains + terrain, cell).below(set_.variants);
    put(2 * terrain + part, cell,
        static_cast<Gid>(first_gids_[terrain] + variant * sheet_grid(set_.layout).area() + slot));
  }

  void lay_overlays(Point cell, const Surroundings& around) {
    for (uint64_t left = around.present() & terrains_above(around.own); left != 0; left &= left - 1) {
      const int terrain = std::countr_zero(left);
      const Neighbours spill =
          without_covered_corners(around.where([&](int other) { return other == terrain; }));
      if (spill.edges != 0) put_slot(terrain, 0, cell, spill.edges);
      if (spill.corners != 0) put_slot(terrain, 1, cell, 16 + spill.corners);
    }
  }

  /// Puts down the lowest of the terrains that are `present`, and returns the others. Beside an empty cell
  /// they all draw back, but for the first, which has no tiles to do so.
  uint64_t lay_lowest(Point cell, int own, uint64_t present, bool beside_empty) {
    const int lowest = std::countr_zero(present);
    if (beside_empty && lowest > 0) return present;
    if (lowest != own || set_.see_through) put(0, cell, first_gids_[0] + lowest);
    return present & terrains_above(lowest);
  }

  /// A terrain runs on for one cell under higher ones, which draw back to show it.
  void lay_blobs(Point cell, const Surroundings& around) {
    uint64_t left = lay_lowest(cell, around.own, around.present(),
                               around.where([](int other) { return other == no_terrain; }) != Neighbours{}) &
                    ~terrains_above(around.own);
    for (; left != 0; left &= left - 1) {
      const int terrain = std::countr_zero(left);
      put_slot(terrain, 0, cell, blob_slot(blob_reach(cell, terrain)));
    }
  }

  /// The neighbours that a terrain's blob extends into.
  [[nodiscard]] Neighbours blob_reach(Point cell, int terrain) const {
    const auto reaches = [&](Point other) {
      if (!terrains_.contains(other)) return 1;
      const Surroundings there(terrains_, lattice_, other);
      return there.own >= terrain && there.own != no_terrain && (there.present() >> terrain & 1) != 0 ? 1 : 0;
    };
    Neighbours same;
    for (int n = 0; n < 4; ++n) {
      same.edges |= reaches(lattice_.across_side(cell, n)) << n;
      same.corners |= reaches(lattice_.across_corner(cell, n)) << n;
    }
    return same;
  }

  void lay_duals(Point cell, const Surroundings& around) {
    const bool last_column = !terrains_.contains(lattice_.across_side(cell, 2));
    const bool last_row = !terrains_.contains(lattice_.across_side(cell, 3));
    const int far = last_column ? around.sides[3] : last_row ? around.sides[2] : around.corners[2];
    const std::array<int, 4> corners{around.own, around.sides[2], far, around.sides[3]};
    uint64_t present = 0;
    for (const int terrain : corners) present |= terrain_bit(terrain);
    for (uint64_t left = lay_lowest(cell, around.own, present, std::ranges::count(corners, no_terrain) > 0);
         left != 0; left &= left - 1) {
      const int terrain = std::countr_zero(left);
      int covered = 0;
      for (int n = 0; n < 4; ++n) covered |= (corners[n] >= terrain && corners[n] != no_terrain ? 1 : 0) << n;
      put_slot(terrain, 0, cell, dual_slot(covered));
    }
  }

  const TerrainSet& set_;
  const Grid<uint8_t>& terrains_;
  CellLattice lattice_;
  uint64_t seed_;
  std::vector<Gid> first_gids_;
  std::vector<Grid<Gid>> grids_;
};

/// With two layers for each terrain on the map, and one each for rivers and roads.
void check_layer_cells(const Grid<uint8_t>& terrains) {
  uint64_t present = 0;
  for (const uint8_t terrain : terrains.cells()) present |= terrain_bit(terrain);
  limits::check(terrains.size().area() * (2 * std::popcount(present) + 2), limits::map_total_cells,
                "cells in all the layers");
}

}  // namespace

void add_transition_layers(TileMap& map, TerrainSet set, const Grid<uint8_t>& terrains, uint64_t seed) {
  set.see_through |= std::ranges::count(terrains.cells(), no_terrain) > 0;
  check_layer_cells(terrains);
  TransitionLayers layers(map, set, terrains, seed);
  for (int y = 0; y < terrains.height(); ++y) {
    for (int x = 0; x < terrains.width(); ++x) layers.lay({x, y});
  }
  if (set.see_through && set.layout != SheetLayout::precedence) {
    map.layers.back().visible = false;
    // Phaser draws a hidden layer all the same.
    map.layers.back().opacity = 0;
  }
  layers.move_into(map);
}

void add_dual_layers(TileMap& map, TerrainSet set, const Grid<uint8_t>& terrains, uint64_t seed) {
  Grid<uint8_t> points({terrains.width() + 1, terrains.height() + 1});
  for (int y = 0; y < points.height(); ++y) {
    for (int x = 0; x < points.width(); ++x)
      points[{x, y}] = terrains[{std::max(x - 1, 0), std::max(y - 1, 0)}];
  }
  set.see_through = true;
  const size_t first = map.layers.size();
  const Size tile = set.tile;
  add_transition_layers(map, std::move(set), points, seed);
  for (Layer& layer : std::span(map.layers).subspan(first)) {
    layer.area = Rect::of(points.size());
    layer.offset = to_real({map.projection.kind == ProjectionKind::square ? -tile.w / 2 : 0, -tile.h / 2});
  }
}

}  // namespace scanloom
