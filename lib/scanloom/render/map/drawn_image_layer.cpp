#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {
namespace {

class DrawnImageLayer : public DrawnLayer {
 public:
  DrawnImageLayer(const FlatLayer& flat, const MapFrame& map_frame, MapArt& art)
      : DrawnLayer(flat, map_frame),
        layer_(*flat.layer),
        texture_(art.texture(layer_.image, Rect::of(layer_.image.size))),
        area_(Rect::at(map_frame.image_origin + nearest_pixel(flat.offset), texture_.size())) {}

  void add_items(Rect area, int64_t /*time*/, std::vector<DrawItem>& items) const override {
    DrawItem item{&texture_, area_};
    dress(item);
    if (layer_.repeat_y) {
      item.area.y = area.y - floor_mod(area.y - area_.y, area_.h);
      item.area.h = area.bottom() - item.area.y;
    }
    if (layer_.repeat_x) {
      item.area.x = area.x - floor_mod(area.x - area_.x, area_.w);
      item.area.w = area.right() - item.area.x;
    }
    if (frame().period == 0) item.clip = reach();
    if (layer_.repeat_x) {
      items.push_back(item);
    } else {
      add_repeats(item, area, items);
    }
  }

  /// Repeats end with the picture.
  [[nodiscard]] Rect reach() const override {
    const Size picture = frame().picture;
    return {layer_.repeat_x ? 0 : area_.x, layer_.repeat_y ? 0 : area_.y,
            layer_.repeat_x ? picture.w : area_.w, layer_.repeat_y ? picture.h : area_.h};
  }

  [[nodiscard]] bool covers(Rect area) const override {
    return !fades() && texture_.solidity() == Solidity::opaque && reach().contains(area);
  }

 private:
  const Layer& layer_;
  const Texture& texture_;
  /// Of the image itself, without repeats.
  Rect area_;
};

}  // namespace

std::unique_ptr<DrawnLayer> drawn_image_layer(const FlatLayer& flat, const MapFrame& frame, MapArt& art) {
  return std::make_unique<DrawnImageLayer>(flat, frame, art);
}

}  // namespace scanloom
