#pragma once

#include "scanloom/base/json.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The untrimmed frames of the sheet JSON `document`, read from `path`, then those of the pages that it
/// lists. A frame's name is its key less any image extension: unique, and safe as a path under an output
/// folder. Animations become tags.
Sprite load_atlas(Loader& loader, const std::string& path, const Json& document,
                  const ImageReadOptions& options = {});

}  // namespace scanloom
