#pragma once

// The paths by which a map refers to other files.

#include "scanloom/model/map/map_paths.hpp"
#include "scanloom/workspace/files.hpp"

namespace scanloom {

/// The path of a file that `from` refers to, and that must exist. `what` is such as "tileset". The Error
/// names no file, and so gets the map's.
std::string existing_reference(Files& files, std::string_view what, const std::string& reference,
                               const std::string& from);

/// Turns the paths of the file `from` into those of the file `to`. Absolute paths and URLs stay.
PathChange rebasing(Files& files, const std::string& from, const std::string& to);

}  // namespace scanloom
