#pragma once

#include <memory>

#include "scanloom/base/json.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/render/map/map_view.hpp"

namespace scanloom {

/// Opens the scene `document`, read from `path`, with all that it refers to. A palette named in `options`
/// takes the place of the scene's, and `look` chooses the layers of its map.
std::unique_ptr<View> open_scene(Loader& loader, const std::string& path, const Json& document,
                                 const ImageReadOptions& options = {}, const MapDrawOptions& look = {});

}  // namespace scanloom
