#pragma once

#include "scanloom/base/json_field.hpp"
#include "scanloom/model/scene/flat_scene.hpp"

namespace scanloom {

/// Reads a scene whose `view` is "flat". docs/formats/scenes.md describes it.
FlatScene decode_flat_scene(const JsonField& root);

}  // namespace scanloom
