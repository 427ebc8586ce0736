#pragma once

#include "scanloom/load/images.hpp"

namespace scanloom {

/// load_sprite that also takes a tileset, ours or a map editor's, giving a frame with an anchor for each
/// tile, or an atlas, giving its frames with their names, anchors and tags. Safe from any thread.
Sprite load_frames(Loader& loader, const std::string& path, const ImageReadOptions& options = {});

}  // namespace scanloom
