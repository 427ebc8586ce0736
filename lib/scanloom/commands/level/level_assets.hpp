#pragma once

#include "scanloom/load/map_copies.hpp"
#include "scanloom/ops/level/build_level.hpp"

namespace scanloom {

/// Loads what the level in `level_path` refers to, for a map to be saved as `map_path`. Tiles that Tiled
/// cannot use as they are get a sheet from `pictures`; without that, nothing is saved.
LevelAssets prepare_level_assets(Loader& loader, const Level& level, const std::string& level_path,
                                 const std::string& map_path, PictureSaver* pictures);

}  // namespace scanloom
