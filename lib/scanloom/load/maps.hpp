#pragma once

// Tile maps and their tilesets with all that they refer to. Images come with their pixels and real sizes.

#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Whether objects take over what their templates say, or go on referring to them.
enum class Templates : uint8_t { applied, kept };

/// Every tileset is filled in, every template is applied, and every tile in use is known to be good. A
/// fault in any other is a warning.
TileMap load_map(Loader& loader, const std::string& path, const ImageReadOptions& options = {});
/// A map as its file has it, with what it refers to left as paths. A file of another kind is an Error.
TileMap decode_map(ByteView bytes, const Identity& found, Diagnostics& warnings);
/// load_map for a map that has been decoded from `path` already.
TileMap complete_map(Loader& loader, const std::string& path, TileMap map,
                     const ImageReadOptions& options = {}, Templates templates = Templates::applied);

/// A tileset that a map format keeps in a file of its own, such as TSX. Its tiles may have faults,
/// for the caller to refuse or warn of.
Tileset load_map_tileset(Loader& loader, const std::string& path, const ImageReadOptions& options = {});

/// These write the format that the extension stands for, which the caller has checked.
void save_map(Files& files, const std::string& path, const TileMap& map, const MapWriteOptions& options = {});
void save_map_tileset(Files& files, const std::string& path, const Tileset& tileset);

}  // namespace scanloom
