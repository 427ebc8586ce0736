#pragma once

#include <memory>

#include "scanloom/render/map/drawn_map.hpp"
#include "scanloom/render/map/map_choice.hpp"

namespace scanloom {

class MapTextures;

/// `map` is a loaded one. A name that no layer or object has, and a feature that is not drawn, are warnings.
std::unique_ptr<DrawnMap> map_view(TileMap map, const MapDrawOptions& look, Diagnostics& warnings);

/// The same for the maps of a world, from the bottom. Sprites go on top of them all.
std::unique_ptr<DrawnMap> world_view(std::vector<PlacedMap> maps, const MapDrawOptions& look,
                                     Diagnostics& warnings);

/// A map for world_view to take the items of. `whose` is as in ResolvedLayer.
std::unique_ptr<DrawnMap> view_within_world(TileMap map, const MapDrawOptions& look, const std::string& whose,
                                            std::shared_ptr<MapTextures> textures, Diagnostics& warnings);

}  // namespace scanloom
