#pragma once

#include "scanloom/formats/compression.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/ops/level/build_level.hpp"

namespace scanloom {

/// Loads what the level in `level_path` refers to, for a map to be saved as `map_path`. Tiles that Tiled
/// cannot use as they are get a sheet beside the map, named after both.
LevelAssets prepare_level_assets(Loader& loader, const Level& level, const std::string& level_path,
                                 const std::string& map_path, Compression compression);

}  // namespace scanloom
