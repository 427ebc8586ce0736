#pragma once

#include <memory>

#include "scanloom/render/flat/flat_stage.hpp"

namespace scanloom {

/// Sprites over a colour, a texture or a map, as a 2D engine draws them.
std::unique_ptr<View> flat_view(FlatScene scene, FlatArt art);

}  // namespace scanloom
