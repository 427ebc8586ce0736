#pragma once

#include "scanloom/load/images.hpp"
#include "scanloom/model/scene/clip.hpp"

namespace scanloom {

/// Whether load_frames reads a file with this extension when it is named: an image, or `.json`.
bool is_frames_extension(std::string_view extension);

/// load_sprite that also takes one of our tileset JSONs, giving a frame with an anchor for each tile, or an
/// atlas JSON, giving its frames with their names, anchors and tags. Safe from any thread.
Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options = {});

/// Whether a path has the extension of a Tiled tileset: `.tsx` or `.tsj`.
bool names_tiled_tileset(const std::string& path);

/// The tiles that `source` chooses by id from its one file, a Tiled tileset. One animated tile gives its
/// frames.
std::vector<ClipFrame> load_tiled_frames(Loader& loader, const ClipSource& source,
                                         const ImageReadOptions& options);

}  // namespace scanloom
