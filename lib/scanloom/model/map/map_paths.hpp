#pragma once

// The files that a map or a tileset refers to.

#include <functional>
#include <string>

#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Rewrites a path, which is not empty.
using PathChange = std::function<void(std::string& path)>;

/// Of images, tilesets, templates, `file` properties and the editor's export target.
void change_paths(TileMap& map, const PathChange& change);
void change_paths(Tileset& tileset, const PathChange& change);
void change_paths(Properties& properties, const PathChange& change);

/// `value` may be null, or hold no text.
void change_json_path(Json* value, const PathChange& change);

/// The pictures of its layers and of the tilesets that it holds itself, each with its owner's name.
void for_each_own_image(TileMap& map,
                        const std::function<void(ImageReference&, const std::string& owner)>& visit);

/// The first part that could not be read, and so would be missing from a copy.
std::optional<Error> unread_part(const TileMap& map);
std::optional<Error> unread_part(const Tileset& tileset);

}  // namespace scanloom
