#include "scanloom/render/map/map_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {
namespace {

void warn_of_blend_modes(const ResolvedLayer& flat, Diagnostics& warnings) {
  for (const Layer* layer : flat.path) {
    if (layer->blend_mode.empty()) continue;
    warnings.warn(fmt::format("{}: the blend mode \"{}\" is not drawn; the layer is blended normally",
                              layer_name(*layer), layer->blend_mode));
  }
}

bool can_take_sprites(const Layer& layer, const TileMap& map) {
  std::vector<int> feet;
  for (const MapObject& object : layer.objects) {
    if (object.gid == 0) continue;
    const MapTileset* const owner = tile_of(map, object.gid).owner;
    feet.push_back(nearest_pixel(object_to_pixel(map.projection, object.at)).y +
                   (owner != nullptr ? owner->tileset.feet_below_objects() : 0));
  }
  return !feet.empty() && (layer.top_down || std::ranges::is_sorted(feet));
}

class MapView : public DrawnMap {
 public:
  MapView(TileMap map, const MapDrawOptions& look, const std::string& whose,
          std::shared_ptr<MapTextures> textures, Diagnostics& warnings)
      : map_(std::move(map)),
        frame_(frame_of(map_, look.edges)),
        art_(map_, std::move(textures)),
        background_label_("the background" + whose) {
    if (is_background_drawn(map_, look)) background_ = &art_.shared().solid(*map_.background);
    std::vector<ResolvedLayer> flats = resolved_layers(map_);
    std::erase_if(flats, [&](const ResolvedLayer& flat) { return !is_layer_drawn(flat, look); });
    const auto host = std::find_if(flats.rbegin(), flats.rend(), [&](const ResolvedLayer& flat) {
      return can_take_sprites(*flat.layer, map_);
    });
    for (ResolvedLayer& flat : flats) {
      flat.whose = whose;
      warn_of_blend_modes(flat, warnings);
      const bool hosts = look.takes_sprites && host != flats.rend() && &flat == &*host;
      add_layer(flat, hosts);
      if (hosts) sprite_layer_ = layers_.back().get();
      if (look.show_shapes) add_editor_marks(flat);
    }
    if (whose.empty() && !MapView::mixes_colors()) use_indices_of(art_.textures());
  }

  [[nodiscard]] const MapGeometry& frame() const override { return frame_; }
  [[nodiscard]] Rect bounds() const override { return Rect::of(frame_.picture); }
  [[nodiscard]] Timeline timeline() const override { return art_.timeline(); }
  [[nodiscard]] std::vector<const Texture*> textures() const override { return art_.textures(); }

  [[nodiscard]] std::vector<DrawItem> items(Rect area, int64_t time,
                                            std::span<const DrawItem> sprites) const override {
    std::vector<DrawItem> list;
    if (map_.canvas) area = intersect(area, bounds());
    if (background_ != nullptr) add_fill({.texture = background_, .label = background_label_}, area, list);
    for (const auto& layer : layers_) {
      const ptrdiff_t first = std::ssize(list);
      if (!area.empty()) layer->add_items(area, time, list);
      if (map_.canvas) {
        for (DrawItem& item : std::span(list).subspan(first)) item.clip = item.part_of(area);
      }
      if (layer.get() != sprite_layer_) continue;
      list.insert(list.end(), sprites.begin(), sprites.end());
      std::ranges::stable_sort(list.begin() + first, list.end(), {}, &DrawItem::feet);
    }
    if (sprite_layer_ == nullptr) list.insert(list.end(), sprites.begin(), sprites.end());
    return list;
  }

  [[nodiscard]] Rect reach(int64_t /*time*/) const override {
    if (map_.canvas) return bounds();
    Rect all;
    for (const auto& layer : layers_) all = unite(all, layer->reach());
    return frame_.period > 0 ? Rect{0, all.y, frame_.period, all.h} : all;
  }

  [[nodiscard]] bool covers(Rect area) const override {
    if (map_.canvas && !bounds().contains(area)) return false;
    if (background_ != nullptr && background_->alpha_kind() == AlphaKind::opaque) return true;
    return std::ranges::any_of(layers_, [&](const auto& layer) { return layer->covers(area); });
  }

  [[nodiscard]] bool mixes_colors() const override {
    return std::ranges::any_of(layers_, [](const auto& layer) { return layer->mixes_colors(); });
  }

  [[nodiscard]] Json report(int64_t /*time*/) const override {
    return Json::object({{"map", Json::object({{"cells", to_json(frame_.cells)},
                                               {"tile", to_json(map_.projection.tile)},
                                               {"origin", to_json(frame_.cell_to_pixel({}))},
                                               {"properties", to_json(map_.properties)}})}});
  }

 private:
  void add_layer(const ResolvedLayer& flat, bool hosts_sprites) {
    if (flat.layer->grid > 0) {
      layers_.push_back(drawn_loose_tiles(flat, frame_, art_));
    } else if (flat.layer->kind == LayerKind::tiles) {
      layers_.push_back(drawn_tile_layer(flat, frame_, map_.order, art_));
    } else if (flat.layer->kind == LayerKind::objects) {
      layers_.push_back(drawn_object_layer(flat, frame_, hosts_sprites, art_));
    } else if (!flat.layer->image.empty()) {
      layers_.push_back(drawn_image_layer(flat, frame_, art_));
    }
  }

  void add_editor_marks(const ResolvedLayer& flat) {
    if (!flat.layer->objects.empty()) layers_.push_back(drawn_shapes(flat, frame_, art_));
    if (flat.layer->values.size().area() > 0) layers_.push_back(drawn_cell_values(flat, frame_, art_));
  }

  TileMap map_;
  MapGeometry frame_;
  MapArt art_;
  std::string background_label_;
  const Texture* background_ = nullptr;
  std::vector<std::unique_ptr<DrawnLayer>> layers_;
  const DrawnLayer* sprite_layer_ = nullptr;
};

}  // namespace

std::unique_ptr<DrawnMap> view_within_world(TileMap map, const MapDrawOptions& look, const std::string& whose,
                                            std::shared_ptr<MapTextures> textures, Diagnostics& warnings) {
  hide_unwanted_objects(map, look);
  return std::make_unique<MapView>(std::move(map), look, whose, std::move(textures), warnings);
}

std::unique_ptr<DrawnMap> map_view(TileMap map, const MapDrawOptions& look, Diagnostics& warnings) {
  warn_of_unknown_names(std::array<const TileMap*, 1>{&map}, look, warnings);
  return view_within_world(std::move(map), look, "", std::make_shared<MapTextures>(), warnings);
}

}  // namespace scanloom
