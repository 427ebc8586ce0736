#include "scanloom/render/map/map_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

constexpr std::string_view background_color_name = "background-color";

bool is_among_names(std::string_view name, const std::vector<std::string>& names) {
  return std::ranges::any_of(names,
                             [&](const std::string& other) { return equal_ignoring_case(name, other); });
}

bool is_layer_named(const ResolvedLayer& flat, const std::vector<std::string>& names) {
  return std::ranges::any_of(flat.path,
                             [&](const Layer* layer) { return is_among_names(layer->name, names); });
}

}  // namespace

bool MapDrawOptions::chooses_parts() const {
  return hidden.size() + shown.size() + hidden_objects.size() + shown_objects.size() > 0 ||
         hide_tile_layers || hide_object_layers || hide_image_layers || ignore_visibility || show_shapes ||
         !level.empty();
}

bool is_background_drawn(const TileMap& map, const MapDrawOptions& look) {
  return map.canvas && map.background && !is_among_names(background_color_name, look.hidden);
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

void warn_of_unknown_names(std::span<const TileMap* const> maps, const MapDrawOptions& look,
                           Diagnostics& warnings) {
  std::vector<std::string_view> layers;
  std::set<std::string_view> objects;
  std::set<std::string_view> seen;
  for (const TileMap* map : maps) {
    if (map->canvas && seen.insert(background_color_name).second) layers.push_back(background_color_name);
    for_each_layer(map->layers, [&](const Layer& layer) {
      if (seen.insert(layer.name).second) layers.push_back(layer.name);
      for (const MapObject& object : layer.objects) objects.insert(object.name);
    });
  }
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

}  // namespace scanloom
