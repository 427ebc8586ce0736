#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "scanloom/render/map/tile_placement.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// The pictures of one tile.
struct TileArt {
  const Tileset* tileset = nullptr;
  /// Of the tile's own picture, to which its frames are stretched.
  Size size;
  /// One, unless it is animated.
  std::vector<const Texture*> frames = {};
  /// When each frame is over, in milliseconds. A last frame that has no entry here stays for good.
  std::vector<int64_t> ends = {};

  /// As in Tiled, a frame gives way one millisecond after it is over.
  [[nodiscard]] const Texture& at(int64_t time) const;
};

/// A tile at one place, through all its frames.
class PlacedTile {
 public:
  PlacedTile(const TileArt& art, const TilePlacement& placement);

  [[nodiscard]] DrawItem at(int64_t time) const;
  /// Holds every frame.
  [[nodiscard]] Rect reach() const { return reach_; }
  /// Whether every frame fills `area` with opaque pixels.
  [[nodiscard]] bool hides(Rect area) const { return solid_.contains(area); }

 private:
  const TileArt* art_;
  TilePlacement placement_;
  DrawItem first_;
  Rect reach_;
  Rect solid_;
};

/// The textures of a map, or of all the maps of a world, each made when it is first asked for. The pictures
/// outlive it.
class MapTextures {
 public:
  const Texture& part(const ImageReference& image, Rect area);
  /// A patch of one colour, for add_fill.
  const Texture& solid(Rgba color);
  [[nodiscard]] const std::vector<const Texture*>& all() const { return in_order_; }

 private:
  std::map<std::tuple<const Image*, int, int, int, int>, Texture> parts_;
  std::map<uint32_t, Texture> solids_;
  std::vector<const Texture*> in_order_;
};

/// The art of a loaded map's tiles. The map outlives it.
class MapArt {
 public:
  MapArt(const TileMap& map, std::shared_ptr<MapTextures> textures)
      : map_(map), textures_(std::move(textures)) {}

  /// `gid` is one that the map has. Its flags do not matter.
  const TileArt& tile(Gid gid);
  const Texture& texture(const ImageReference& image, Rect area) { return textures_->part(image, area); }
  MapTextures& shared() { return *textures_; }

  /// Of what has been asked for so far.
  [[nodiscard]] std::vector<const Texture*> textures() const { return textures_->all(); }
  [[nodiscard]] Timeline timeline() const;

 private:
  const Texture& tile_texture(const Tileset& tileset, int id);

  const TileMap& map_;
  std::shared_ptr<MapTextures> textures_;
  std::map<Gid, TileArt> tiles_;
};

}  // namespace scanloom
