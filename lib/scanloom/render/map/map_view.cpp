#include "scanloom/render/map/map_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/render/draw/draw_list.hpp"
#include "scanloom/render/map/drawn_layer.hpp"

namespace scanloom {
namespace {

bool is_among_names(std::string_view name, const std::vector<std::string>& names) {
  return std::ranges::any_of(names,
                             [&](const std::string& other) { return equal_ignoring_case(name, other); });
}

bool is_layer_named(const ResolvedLayer& flat, const std::vector<std::string>& names) {
  return std::ranges::any_of(flat.path,
                             [&](const Layer* layer) { return is_among_names(layer->name, names); });
}

bool is_layer_drawn(const ResolvedLayer& flat, const MapDrawOptions& look) {
  const LayerKind kind = flat.layer->kind;
  if (kind == LayerKind::tiles     ? look.hide_tile_layers
      : kind == LayerKind::objects ? look.hide_object_layers
                                   : look.hide_image_layers)
    return false;
  if (is_layer_named(flat, look.hidden) || (!look.shown.empty() && !is_layer_named(flat, look.shown)))
    return false;
  return flat.visible || look.ignore_visibility;
}

void hide_unwanted_objects(TileMap& map, const MapDrawOptions& look) {
  for_each_layer(map.layers, [&](Layer& layer) {
    for (MapObject& object : layer.objects) {
      if (is_among_names(object.name, look.hidden_objects) ||
          (!look.shown_objects.empty() && !is_among_names(object.name, look.shown_objects)))
        object.visible = false;
    }
  });
}

void warn_of_unknown_names(const TileMap& map, const MapDrawOptions& look, Diagnostics& warnings) {
  std::vector<std::string_view> layers;
  std::set<std::string_view> objects;
  for_each_layer(map.layers, [&](const Layer& layer) {
    layers.push_back(layer.name);
    for (const MapObject& object : layer.objects) objects.insert(object.name);
  });
  const auto warn = [&](std::string_view what, const std::vector<std::string>& names,
                        const std::vector<std::string_view>& known) {
    for (const std::string& name : names) {
      if (std::ranges::none_of(known,
                               [&](std::string_view other) { return equal_ignoring_case(name, other); }))
        warnings.warn(fmt::format("no {} is named \"{}\"; {}", what, name,
                                  known.empty() ? "none has a name" : suggest(name, known)));
    }
  };
  objects.erase("");
  for (const auto* names : {&look.hidden, &look.shown}) warn("layer", *names, layers);
  for (const auto* names : {&look.hidden_objects, &look.shown_objects})
    warn("object", *names, {objects.begin(), objects.end()});
}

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

/// Indexed when the tiles share a palette, and it has or can be given a clear entry where one is needed.
Backdrop map_backdrop(std::optional<Palette> palette, bool covered) {
  if (!palette || covered) return {clear_color, covered, std::move(palette)};
  const int index = palette->transparent_index().value_or(palette->size());
  if (index == limits::palette_colors) return {};
  if (index == palette->size()) palette->colors.push_back(clear_color);
  return {clear_color, false, std::move(palette), static_cast<uint8_t>(index)};
}

class MapView : public DrawnMap {
 public:
  MapView(TileMap map, const MapDrawOptions& look, Diagnostics& warnings)
      : map_(std::move(map)), frame_(frame_of(map_, look.edges)), art_(map_) {
    std::vector<ResolvedLayer> flats = resolved_layers(map_);
    std::erase_if(flats, [&](const ResolvedLayer& flat) { return !is_layer_drawn(flat, look); });
    const auto host = std::find_if(flats.rbegin(), flats.rend(), [&](const ResolvedLayer& flat) {
      return can_take_sprites(*flat.layer, map_);
    });
    for (const ResolvedLayer& flat : flats) {
      warn_of_blend_modes(flat, warnings);
      const bool hosts = look.takes_sprites && host != flats.rend() && &flat == &*host;
      add_layer(flat, hosts);
      if (hosts) sprite_layer_ = layers_.back().get();
    }
    if (!MapView::mixes_colors()) palette_ = shared_palette(art_.textures());
  }

  [[nodiscard]] const MapGeometry& frame() const override { return frame_; }
  [[nodiscard]] Rect bounds() const override { return Rect::of(frame_.picture); }
  [[nodiscard]] Timeline timeline() const override { return art_.timeline(); }
  [[nodiscard]] std::vector<const Texture*> textures() const override { return art_.textures(); }

  [[nodiscard]] std::unique_ptr<RowSource> draw(Rect area, int64_t time) const override {
    return draw_rows(list_at(time), area, map_backdrop(palette_, covers(area)));
  }

  [[nodiscard]] std::vector<DrawItem> items(Rect area, int64_t time,
                                            std::span<const DrawItem> sprites) const override {
    std::vector<DrawItem> list;
    for (const auto& layer : layers_) {
      const ptrdiff_t first = std::ssize(list);
      layer->add_items(area, time, list);
      if (layer.get() != sprite_layer_) continue;
      list.insert(list.end(), sprites.begin(), sprites.end());
      std::ranges::stable_sort(list.begin() + first, list.end(), {}, &DrawItem::feet);
    }
    if (sprite_layer_ == nullptr) list.insert(list.end(), sprites.begin(), sprites.end());
    return list;
  }

  [[nodiscard]] Rect reach(int64_t /*time*/) const override {
    Rect all;
    for (const auto& layer : layers_) all = unite(all, layer->reach());
    return frame_.period > 0 ? Rect{0, all.y, frame_.period, all.h} : all;
  }

  [[nodiscard]] bool covers(Rect area) const override {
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

  [[nodiscard]] std::vector<Cause> explain(const Grid<uint8_t>& changed, Point corner,
                                           int64_t time) const override {
    return explain_pixels(list_at(time), changed, corner);
  }

 private:
  void add_layer(const ResolvedLayer& flat, bool hosts_sprites) {
    if (flat.layer->kind == LayerKind::tiles) {
      layers_.push_back(drawn_tile_layer(flat, frame_, map_.order, art_));
    } else if (flat.layer->kind == LayerKind::objects) {
      layers_.push_back(drawn_object_layer(flat, frame_, hosts_sprites, art_));
    } else if (!flat.layer->image.empty()) {
      layers_.push_back(drawn_image_layer(flat, frame_, art_));
    }
  }

  [[nodiscard]] DrawList list_at(int64_t time) const {
    return [this, time](Rect area) { return items(area, time, {}); };
  }

  TileMap map_;
  MapGeometry frame_;
  MapArt art_;
  std::vector<std::unique_ptr<DrawnLayer>> layers_;
  const DrawnLayer* sprite_layer_ = nullptr;
  std::optional<Palette> palette_;
};

}  // namespace

bool MapDrawOptions::chooses_parts() const {
  return hidden.size() + shown.size() + hidden_objects.size() + shown_objects.size() > 0 ||
         hide_tile_layers || hide_object_layers || hide_image_layers || ignore_visibility;
}

std::unique_ptr<DrawnMap> map_view(TileMap map, const MapDrawOptions& look, Diagnostics& warnings) {
  warn_of_unknown_names(map, look, warnings);
  hide_unwanted_objects(map, look);
  return std::make_unique<MapView>(std::move(map), look, warnings);
}

}  // namespace scanloom
