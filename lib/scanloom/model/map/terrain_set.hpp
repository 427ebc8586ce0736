#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// How a sheet's tiles are chosen and ordered. `road` and `river` hold one path, the others one terrain.
enum class SheetLayout { precedence, blob, dual, road, river };

inline const std::vector<std::string_view>& sheet_layout_names() {
  static const std::vector<std::string_view> names{"precedence", "blob", "dual", "road", "river"};
  return names;
}

constexpr bool is_road_layout(SheetLayout layout) {
  return layout == SheetLayout::road || layout == SheetLayout::river;
}

constexpr int least_terrain_tile = 8;

struct Terrain {
  std::string name;
  /// The path of its sheet. The lowest terrain has none.
  std::string image = {};

  bool operator==(const Terrain&) const = default;
};

/// What `transitions` made: the content of a terrain.json.
struct TerrainSet {
  SheetLayout layout = SheetLayout::precedence;
  bool iso = false;
  Size tile;
  /// How many times each sheet repeats its layout, downwards, with other fringes.
  int variants = 1;
  /// The path of the row of base tiles.
  std::string base;
  /// Lowest first.
  std::vector<Terrain> terrains;

  bool operator==(const TerrainSet&) const = default;
};

}  // namespace scanloom
