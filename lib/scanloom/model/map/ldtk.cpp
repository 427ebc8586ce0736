#include "scanloom/model/map/ldtk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace scanloom {

const LdtkTileset& LdtkProject::tileset(int uid) const {
  const auto found = std::ranges::find(tilesets, uid, &LdtkTileset::uid);
  if (found == tilesets.end()) throw Error(fmt::format("the project has no tileset with the uid {}", uid));
  return *found;
}

int LdtkProject::common_grid() const {
  int grid = 0;
  for (const LdtkLayerDef& layer : layers) {
    if (layer.kind != LdtkLayerKind::entities) grid = std::gcd(grid, layer.grid);
  }
  return grid > 0 ? grid : LdtkLayerDef{}.grid;
}

std::string level_place(const LdtkLevel& level) {
  return fmt::format("level \"{}\"", level.full_name());
}

std::string level_place(const LdtkLevel& level, const LdtkLayerDef& layer) {
  return fmt::format("{}, layer \"{}\"", level_place(level), layer.name);
}

}  // namespace scanloom
