#pragma once

// The pictures that `transitions` takes.

#include <vector>

#include "scanloom/load/loader.hpp"
#include "scanloom/ops/terrain/transitions.hpp"

namespace scanloom {

/// Throws unless their stems differ, and there are few enough.
void check_terrain_names(const std::vector<Input>& textures);

/// Textures of one size.
std::vector<Sprite> load_terrain_textures(Loader& loader, const std::vector<Input>& inputs, bool iso);
/// The lowest terrain's tile or sheet, and then sheets. Sets `tile` to the size of their tiles.
std::vector<Sprite> load_drawn_sheets(Loader& loader, const std::vector<Input>& inputs, DrawnSheets kind,
                                      Size& tile);

}  // namespace scanloom
