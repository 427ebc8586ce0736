#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {
namespace {

class DrawnImageLayer : public DrawnLayer {
 public:
  DrawnImageLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry, MapArt& art)
      : DrawnLayer(flat, map_geometry),
        layer_(*flat.layer),
        texture_(art.texture(layer_.image, Rect::of(layer_.image.size))),
        area_(Rect::at(map_geometry.image_origin + nearest_pixel(flat.offset), texture_.size())) {}

  void add_items(Rect area, int64_t /*time*/, std::vector<DrawItem>& items) const override {
    DrawItem item{&texture_, area_};
    apply_layer_style(item);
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
    return !fades() && texture_.alpha_kind() == AlphaKind::opaque && reach().contains(area);
  }

 private:
  const Layer& layer_;
  const Texture& texture_;
  /// Of the image itself, without repeats.
  Rect area_;
};

}  // namespace

DrawnLayer::DrawnLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry)
    : frame_(map_geometry), label_("layer " + flat.layer->name), opacity_(flat.opacity), tint_(flat.tint) {}

void DrawnLayer::apply_layer_style(DrawItem& item, double own_opacity) const {
  // Qt counts opacity in 256ths, so that a half becomes 127.
  item.opacity = static_cast<uint8_t>(static_cast<int>(opacity_ * own_opacity * 256) * 255 / 256);
  item.tint = tint_;
  item.label = label_;
}

void DrawnLayer::add_repeats(DrawItem item, Rect area, std::vector<DrawItem>& items) const {
  const int period = frame_.period;
  if (period > 0) item.area.x += (floor_div(area.x - item.area.right(), period) + 1) * period;
  for (; !intersect(item.area, area).empty(); item.area.x += period) {
    items.push_back(item);
    if (period == 0) break;
  }
}

std::unique_ptr<DrawnLayer> drawn_image_layer(const ResolvedLayer& flat, const MapGeometry& frame,
                                              MapArt& art) {
  return std::make_unique<DrawnImageLayer>(flat, frame, art);
}

}  // namespace scanloom
