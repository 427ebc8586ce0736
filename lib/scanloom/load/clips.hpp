#pragma once

#include "scanloom/load/images.hpp"
#include "scanloom/model/scene/clip.hpp"

namespace scanloom {

/// Loads the clip of `source`, whose files are paths here. Each file is decoded once for each loader.
Clip load_clip(Loader& loader, const ClipSource& source, const ImageReadOptions& options);

/// Loads the clips that the scene at `scene_path` refers to. Errors say which of its entries asked.
std::vector<Clip> load_scene_clips(Loader& loader, const std::string& scene_path,
                                   const std::vector<ClipSource>& sources, const ImageReadOptions& options);

}  // namespace scanloom
