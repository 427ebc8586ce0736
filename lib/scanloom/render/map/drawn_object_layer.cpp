#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/render/map/drawn_layer.hpp"
#include "scanloom/render/map/rect_index.hpp"

namespace scanloom {
namespace {

/// How far into an object's box its position lies.
RealPoint aligned_point(RealPoint size, Alignment alignment, ProjectionKind kind) {
  if (alignment == Alignment::unspecified)
    alignment = kind == ProjectionKind::diamond ? Alignment::bottom : Alignment::bottom_left;
  const int position = static_cast<int>(alignment) - static_cast<int>(Alignment::top_left);
  const int column = position % 3;
  const int row = position / 3;
  return {size.x * column / 2, size.y * row / 2};
}

TilePlacement object_placement(const MapObject& object, const TileArt& art, const ResolvedLayer& flat,
                               const MapGeometry& frame) {
  const RealPoint given = object.size.value_or(RealPoint{});
  const RealPoint size{given.x != 0 ? given.x : art.size.w, given.y != 0 ? given.y : art.size.h};
  if (std::max(std::abs(size.x), std::abs(size.y)) > limits::image_side) {
    throw Error(
        fmt::format("{}x{} is over the limit of {} pixels a side", size.x, size.y, limits::image_side))
        .at(fmt::format("{}, object {}", layer_name(*flat.layer), object.id));
  }
  const RealPoint pivot = object_to_pixel(frame.projection, object.at) + to_real(frame.origin) + flat.offset;
  return {.corner = pivot - aligned_point(size, art.tileset->alignment, frame.projection.kind),
          .size = size,
          .gid = object.gid,
          .rotation = object.rotation.value_or(0),
          .pivot = pivot};
}

class DrawnObjectLayer : public DrawnLayer {
 public:
  DrawnObjectLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry, bool by_feet, MapArt& art)
      : DrawnLayer(flat, map_geometry) {
    for (const MapObject& object : flat.layer->objects) {
      if ((object.gid & gid_id_mask) == 0 || !object.visible.value_or(true)) continue;
      const TileArt& tile = art.tile(object.gid);
      const TilePlacement placement = object_placement(object, tile, flat, map_geometry);
      const int feet = nearest_pixel(placement.pivot).y + tile.tileset->feet_below_objects();
      objects_.push_back({{tile, placement},
                          object.opacity.value_or(1),
                          feet,
                          by_feet ? feet : object.at.y,
                          label_of(object)});
    }
    if (flat.layer->top_down) std::ranges::stable_sort(objects_, {}, &Object::depth);
    std::vector<Rect> boxes;
    boxes.reserve(objects_.size());
    for (const Object& object : objects_) boxes.push_back(object.tile.reach());
    index_ = RectIndex(std::move(boxes));
  }

  void add_items(Rect area, int64_t time, std::vector<DrawItem>& items) const override {
    for (const uint32_t position : index_.in_rows_of(area)) {
      const Object* const object = &objects_[position];
      DrawItem item = object->tile.at(time);
      item.feet = object->feet;
      apply_layer_style(item, object->opacity);
      if (!object->label.empty()) item.label = object->label;
      add_repeats(item, area, items);
    }
  }

  [[nodiscard]] Rect reach() const override { return index_.reach(); }

  [[nodiscard]] bool mixes_colors() const override {
    return DrawnLayer::mixes_colors() ||
           std::ranges::any_of(objects_, [](const Object& object) { return object.opacity < 1; });
  }

 private:
  struct Object {
    PlacedTile tile;
    double opacity;
    int feet;
    /// What a top-down layer sorts by.
    double depth;
    /// Empty when it has neither a name nor a type.
    std::string_view label;
  };

  /// In drawing order.
  std::vector<Object> objects_;
  RectIndex index_;
};

}  // namespace

std::unique_ptr<DrawnLayer> drawn_object_layer(const ResolvedLayer& flat, const MapGeometry& frame,
                                               bool by_feet, MapArt& art) {
  return std::make_unique<DrawnObjectLayer>(flat, frame, by_feet, art);
}

}  // namespace scanloom
