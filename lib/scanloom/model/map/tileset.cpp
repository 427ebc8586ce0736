#include "scanloom/model/map/tileset.hpp"

#include <algorithm>

#include "scanloom/base/limits.hpp"

namespace scanloom {

Point Tileset::hand_offset_to_objects(bool diamond) {
  // The alignments that Phaser assumes, which are Tiled's defaults too.
  alignment = diamond ? Alignment::bottom : Alignment::bottom_left;
  const Point shift = offset + Point{diamond ? tile.w / 2 : 0, 0};
  offset = {};
  properties.push_back({"anchor_dx", -shift.x});
  properties.push_back({"anchor_dy", -shift.y});
  return shift;
}

int Tileset::feet_below_objects() const {
  const Json* const value = find_property(properties, "anchor_dy");
  const int64_t* const pixels = value != nullptr ? value->get_if<int64_t>() : nullptr;
  return pixels != nullptr
             ? static_cast<int>(std::clamp<int64_t>(*pixels, -limits::tile_side, limits::tile_side))
             : 0;
}

const Tile* Tileset::find(int id) const {
  const auto found = std::ranges::lower_bound(tiles, id, {}, &Tile::id);
  return found != tiles.end() && found->id == id ? &*found : nullptr;
}

Tile& Tileset::describe(int id) {
  const auto found = std::ranges::lower_bound(tiles, id, {}, &Tile::id);
  return found != tiles.end() && found->id == id ? *found : *tiles.insert(found, {id});
}

Size Tileset::grid_in(Size image_size) const {
  const auto fitting = [&](int room, int length) {
    return length > 0 ? std::max(0, (room - margin + spacing) / (length + spacing)) : 0;
  };
  return {fitting(image_size.w, tile.w), fitting(image_size.h, tile.h)};
}

Rect Tileset::tile_area(int id, Size image_size) const {
  const int columns = grid_in(image_size).w;
  return Rect::at({margin + id % columns * (tile.w + spacing), margin + id / columns * (tile.h + spacing)},
                  tile);
}

int Tileset::id_count() const {
  if (image.empty()) return tiles.empty() ? 0 : tiles.back().id + 1;
  return static_cast<int>(grid_in(image.size).area());
}

}  // namespace scanloom
