#pragma once

#include "scanloom/base/json_field.hpp"
#include "scanloom/model/scene/raycast_scene.hpp"

namespace scanloom {

/// Reads a scene whose `view` is "raycast". docs/formats/scenes.md describes it.
RaycastScene decode_raycast_scene(const JsonField& root);

}  // namespace scanloom
