#pragma once

// An LDtk level as a TileMap.

#include <functional>

#include "scanloom/model/map/ldtk.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Loads a picture that the project refers to. `what` is such as "tileset".
using LdtkPictures = std::function<ImageReference(std::string_view what, const std::string& path)>;

/// Makes the maps of one project's levels, which share their tilesets' pixels.
class LevelMapper {
 public:
  /// The project outlives it.
  LevelMapper(const LdtkProject& project, LdtkPictures pictures)
      : project_(project), pictures_(std::move(pictures)) {}

  /// With `icons`, entities get the pictures that the editor shows them by.
  TileMap map_of(LdtkLevel level, bool icons);
  /// As LdtkTileset::opaque, from the picture if need be.
  std::string opaque_tiles(const LdtkTileset& tileset);

 private:
  struct Sheet {
    MapTileset listed;
    /// As it is on the disk.
    ImageReference picture;
  };

  const Sheet& sheet(const LdtkTileset& tileset);
  void add_tiles(const LdtkLayer& from, Layer& layer, TileMap& map);
  void add_entities(LdtkLayer& from, Layer& layer, bool icons);

  const LdtkProject& project_;
  LdtkPictures pictures_;
  /// By uid.
  std::map<int, Sheet> sheets_;
};

}  // namespace scanloom
