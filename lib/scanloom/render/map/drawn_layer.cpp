#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {
namespace {

class DrawnImageLayer : public DrawnLayer {
 public:
  DrawnImageLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry, MapArt& art)
      : DrawnLayer(flat, map_geometry),
        layer_(*flat.layer),
        texture_(art.texture(layer_.image, Rect::of(layer_.image.size))),
        area_(Rect::at(map_geometry.image_origin + nearest_pixel(flat.offset), texture_.size())) {
    const std::optional<ImageFit>& fit = layer_.fit;
    if (!fit) return;
    const RealPoint corner = to_real(map_geometry.image_origin) + flat.offset;
    const Point extent =
        nearest_pixel(corner + RealPoint{fit->size.x * fit->scale.x, fit->size.y * fit->scale.y}) -
        area_.corner();
    area_ = Rect::at(area_.corner(), {extent.x, extent.y});
    warp_ = {fit->corner.x + (area_.x + 0.5 - corner.x) / fit->scale.x,
             1 / fit->scale.x,
             0,
             fit->corner.y + (area_.y + 0.5 - corner.y) / fit->scale.y,
             0,
             1 / fit->scale.y,
             true};
  }

  void add_items(Rect area, int64_t /*time*/, std::vector<DrawItem>& items) const override {
    DrawItem item{.texture = &texture_, .area = area_, .warp = warp_};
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
  std::optional<Warp> warp_;
};

}  // namespace

DrawnLayer::DrawnLayer(const ResolvedLayer& flat, const MapGeometry& map_geometry)
    : frame_(map_geometry),
      label_("layer " + flat.layer->name + flat.whose),
      opacity_(flat.opacity),
      tint_(flat.tint) {}

void DrawnLayer::apply_layer_style(DrawItem& item, double own_opacity) const {
  // Qt counts opacity in 256ths, so that a half becomes 127.
  item.opacity = static_cast<uint8_t>(static_cast<int>(opacity_ * own_opacity * 256) * 255 / 256);
  item.tint = tint_;
  item.label = label_;
}

std::string_view DrawnLayer::label_of(const MapObject& object) {
  if (object.name.empty() && object.type.empty()) return {};
  return *object_labels_
              .insert((object.name.empty() ? "objects of type " + object.type : "object " + object.name) +
                      ", " + label_)
              .first;
}

void add_fill(DrawItem model, Rect area, std::vector<DrawItem>& items) {
  const Size step = model.texture->size();
  model.clip = area;
  for (int y = area.y; y < area.bottom(); y += step.h) {
    for (int x = area.x; x < area.right(); x += step.w) {
      model.area = Rect::at({x, y}, step);
      items.push_back(model);
    }
  }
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
