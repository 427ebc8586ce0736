#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {

DrawnLayer::DrawnLayer(const FlatLayer& flat, const MapFrame& map_frame)
    : frame_(map_frame), label_("layer " + flat.layer->name), opacity_(flat.opacity), tint_(flat.tint) {}

void DrawnLayer::dress(DrawItem& item, double own_opacity) const {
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

}  // namespace scanloom
