#pragma once

#include <algorithm>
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
/// In a grid of terrains: an empty cell.
constexpr uint8_t no_terrain = 255;

struct Terrain {
  std::string name;
  /// The path of its sheet. The lowest terrain needs none, and its picture serves only when there is no
  /// `base`.
  std::string image = {};
  /// Of its frames in milliseconds, when it has several. Each frame's tiles lie below the last one's, in its
  /// sheet and among the base tiles.
  std::vector<int> durations = {};

  bool operator==(const Terrain&) const = default;
  [[nodiscard]] int frames() const { return std::max(static_cast<int>(durations.size()), 1); }
};

/// What `transitions` made: the content of a terrain.json.
struct TerrainSet {
  SheetLayout layout = SheetLayout::precedence;
  bool iso = false;
  Size tile;
  /// How many times each sheet repeats its layout, downwards, with other fringes.
  int variants = 1;
  /// The path of the row of base tiles. When empty, they are the whole tiles of the sheets.
  std::string base;
  /// Lowest first.
  std::vector<Terrain> terrains;
  /// Whether a base tile lets what is under it show. It is found from the picture, and not stored.
  bool see_through = false;

  bool operator==(const TerrainSet&) const = default;
  [[nodiscard]] int most_frames() const {
    return terrains.empty() ? 1 : std::ranges::max(terrains, {}, &Terrain::frames).frames();
  }
};

}  // namespace scanloom
