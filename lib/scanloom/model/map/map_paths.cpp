#include "scanloom/model/map/map_paths.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace scanloom {
namespace {

void change_path(std::string& path, const PathChange& change) {
  if (!path.empty()) change(path);
}

void change_export_target(Extras& extras, const PathChange& change) {
  const auto settings = std::ranges::find(extras, "editorsettings", &Json::Member::key);
  if (Json* const target = settings != extras.end() ? settings->value.find("export") : nullptr)
    change_json_path(target->find("target"), change);
}

void change_layer_paths(std::vector<Layer>& layers, const PathChange& change) {
  for_each_layer(layers, [&](Layer& layer) {
    change_path(layer.image.path, change);
    change_paths(layer.properties, change);
    for (MapObject& object : layer.objects) {
      change_path(object.template_path, change);
      change_paths(object.properties, change);
    }
  });
}

std::optional<Error> unread_in_layers(const std::vector<Layer>& layers) {
  std::optional<Error> first;
  for_each_layer(layers, [&](const Layer& layer) {
    if (!first) first = layer.unread;
  });
  return first;
}

}  // namespace

void change_json_path(Json* value, const PathChange& change) {
  if (value == nullptr || value->get_if<std::string>() == nullptr) return;
  std::string path = *value->get_if<std::string>();
  change_path(path, change);
  *value = std::move(path);
}

void change_paths(Properties& properties, const PathChange& change) {
  for (Property& property : properties) {
    if (property.type == "file") change_json_path(&property.value, change);
    if (property.members.empty()) continue;
    change_paths(property.members, change);
    property.value = compound_property("", property.members, property.type == "list").value;
  }
}

void change_paths(Tileset& tileset, const PathChange& change) {
  change_path(tileset.image.path, change);
  change_paths(tileset.properties, change);
  change_export_target(tileset.extras, change);
  for (Tile& tile : tileset.tiles) {
    change_path(tile.image.path, change);
    change_paths(tile.properties, change);
    change_layer_paths(tile.collision, change);
  }
  for (WangSet& set : tileset.wang_sets) {
    change_paths(set.properties, change);
    for (WangColor& color : set.colors) change_paths(color.properties, change);
  }
}

void change_paths(TileMap& map, const PathChange& change) {
  change_paths(map.properties, change);
  change_export_target(map.extras, change);
  change_layer_paths(map.layers, change);
  for (MapTileset& listed : map.tilesets) {
    if (listed.source.empty()) change_paths(listed.tileset, change);
    change_path(listed.source, change);
  }
}

void for_each_own_image(TileMap& map,
                        const std::function<void(ImageReference&, const std::string& owner)>& visit) {
  const auto visit_any = [&](ImageReference& image, const std::string& owner) {
    if (!image.empty()) visit(image, owner);
  };
  for_each_layer(map.layers, [&](Layer& layer) { visit_any(layer.image, layer.name); });
  for (MapTileset& listed : map.tilesets) {
    if (!listed.source.empty()) continue;
    visit_any(listed.tileset.image, listed.tileset.name);
    for (Tile& tile : listed.tileset.tiles)
      visit_any(tile.image, fmt::format("{}-{}", listed.tileset.name, tile.id));
  }
}

std::optional<Error> unread_part(const Tileset& tileset) {
  std::optional<Error> first = tileset.unread;
  for (const Tile& tile : tileset.tiles) {
    if (!first) first = unread_in_layers(tile.collision);
  }
  return first;
}

std::optional<Error> unread_part(const TileMap& map) {
  std::optional<Error> first = unread_in_layers(map.layers);
  for (const MapTileset& listed : map.tilesets) {
    if (!first && listed.source.empty()) first = unread_part(listed.tileset);
  }
  return first;
}

}  // namespace scanloom
