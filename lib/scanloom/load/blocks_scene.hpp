#pragma once

#include <memory>
#include <string>

#include "scanloom/base/json_field.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// The view that `root`, read from `scene_path`, describes.
std::unique_ptr<View> open_blocks_scene(Loader& loader, const std::string& scene_path, const JsonField& root);

}  // namespace scanloom
