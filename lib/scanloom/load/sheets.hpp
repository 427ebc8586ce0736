#pragma once

#include "scanloom/load/images.hpp"

namespace scanloom {

/// Whether load_frames reads a file with this extension when it is named: an image, or `.json`.
bool is_frames_extension(std::string_view extension);

/// load_sprite that also takes one of our tileset JSONs, giving a frame with an anchor for each tile, or an
/// atlas JSON, giving its frames with their names, anchors and tags. Safe from any thread.
Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options = {});

}  // namespace scanloom
