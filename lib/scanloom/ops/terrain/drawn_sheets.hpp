#pragma once

// Sheets that an artist drew, in place of generated ones.

#include <vector>

#include "scanloom/model/image.hpp"
#include "scanloom/model/map/terrain_set.hpp"

namespace scanloom {

/// The blob sheet of an RPG Maker autotile: 2 x 3 tiles, of which the top-right has the inner corners and the
/// lower four are a patch with all its edges. Each tile is put together from four quarters.
Image blob_sheet_of_autotile(const Image& autotile);

/// The base tiles of a blob or dual set, from the whole tile of each sheet. The sheets are of one kind of
/// pixels. The lowest terrain's may also be one tile for each frame, downwards, or have no pixels and so be
/// clear.
Image base_tiles_of_sheets(const TerrainSet& set, const std::vector<Image>& sheets);

}  // namespace scanloom
