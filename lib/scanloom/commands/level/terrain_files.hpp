#pragma once

// The files that `transitions` writes.

#include "scanloom/formats/compression.hpp"
#include "scanloom/jobs/job.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/ops/terrain/tile_shape.hpp"

namespace scanloom {

struct TerrainSheets {
  /// Its paths are file names.
  TerrainSet set;
  Image bases = {};
  /// For each terrain but the lowest.
  std::vector<Image> sheets = {};
};

/// The pictures, terrain.json, the tileset for Tiled and the preview map.
void save_terrain_files(Context& context, const std::string& folder, const TerrainSheets& made,
                        Compression compression);

/// A road's or river's sheet as `base`.png, with our tileset JSON and a tileset for Tiled.
void save_way_files(Context& context, const std::string& base, const Image& sheet, TileShape shape,
                    Compression compression);

}  // namespace scanloom
