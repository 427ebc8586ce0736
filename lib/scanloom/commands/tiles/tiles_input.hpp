#pragma once

#include "scanloom/commands/tiles/tiles_options.hpp"
#include "scanloom/model/console/console_art.hpp"

namespace scanloom {

/// An input, cut into blocks.
struct TilesInput {
  /// One, or with `--sprites` one for each frame.
  std::vector<CutPicture> pictures = {};
  /// With `--sprites`: the frames, still without their pieces, and the animations.
  ConsoleArt art = {};
};

/// Reads a picture, a map or a scene. A background's sides must be multiples of `cell`. A PNG, a map and a
/// scene are never held whole.
TilesInput load_tiles_input(Loader& loader, const std::string& path, const TilesOptions& options, Size cell,
                            Size block);

}  // namespace scanloom
