#pragma once

#include <memory>
#include <vector>

#include "scanloom/model/scene/raycast_scene.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// Textured walls and billboards seen from inside a grid. `clips` are those of RaycastScene::clips, loaded.
std::unique_ptr<View> raycast_view(RaycastScene scene, std::vector<Clip> clips);

}  // namespace scanloom
