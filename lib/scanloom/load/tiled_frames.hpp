#pragma once

#include "scanloom/load/images.hpp"
#include "scanloom/model/scene/clip.hpp"

namespace scanloom {

/// Whether a path has the extension of a Tiled tileset: `.tsx` or `.tsj`.
bool names_tiled_tileset(const std::string& path);

/// The tiles that `source` chooses by id from its one file, a Tiled tileset. One animated tile gives its
/// frames.
std::vector<ClipFrame> load_tiled_frames(Loader& loader, const ClipSource& source,
                                         const ImageReadOptions& options);

}  // namespace scanloom
