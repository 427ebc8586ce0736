#include "scanloom/load/maps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/palette/color_key.hpp"

namespace scanloom {
namespace {

/// An instance keeps whatever it spells out.
void inherit_from_template(MapObject& object, const MapObject& model) {
  if (object.name.empty()) object.name = model.name;
  if (object.type.empty()) object.type = model.type;
  if (!object.size) object.size = model.size;
  if (!object.rotation) object.rotation = model.rotation;
  if (!object.visible) object.visible = model.visible;
  if (!object.opacity) object.opacity = model.opacity;
  object.is_point |= model.is_point;
  for (const Property& property : model.properties) {
    if (find_property(object.properties, property.name) == nullptr) object.properties.push_back(property);
  }
}

/// Loads what maps and tilesets refer to. `from` is always the file that holds the reference.
class TiledLoader {
 public:
  /// Tiled does not turn a JPEG by its EXIF orientation.
  TiledLoader(Loader& loader, ImageReadOptions options) : loader_(loader), options_(std::move(options)) {
    options_.as_stored = true;
  }

  void complete(TileMap& map, const std::string& path) {
    for (MapTileset& listed : map.tilesets) fill_listed(listed, path);
    check_used_tiles(map);
    for_each_layer(map.layers, [&](Layer& layer) {
      fill_image(layer.image, path, layer_name(layer));
      for (MapObject& object : layer.objects) {
        if (!object.template_path.empty()) apply_template(object, layer, map, path);
      }
    });
    for (const MapTileset& listed : map.tilesets)
      warn_of_tile_faults(listed.tileset, path, loader_.diagnostics);
  }

  Tileset tileset_file(const std::string& path) {
    Tileset tileset = loader_.parse(path, [&](const Bytes& bytes, Diagnostics&) {
      const Identity found = identify(bytes, path);
      if (found.kind != AssetKind::map_tileset && found.kind != AssetKind::map &&
          found.kind != AssetKind::unknown)
        throw found.is_not("a Tiled tileset");
      return (found.map != nullptr ? *found.map : map_formats().front()).decode_tileset(bytes);
    });
    for (Tile& tile : tileset.tiles) {
      if (tile.fault) tile.fault = tile.fault->in(path);
    }
    fill_tileset(tileset, path);
    return tileset;
  }

 private:
  /// Calls `load`, and keeps what it throws in `fault`.
  static void keeping_fault(std::optional<Error>& fault, const std::function<void()>& load) {
    try {
      load();
    } catch (const Error& error) {
      fault = error;
    }
  }

  /// The path of a file that must exist. The Error names no file, and so gets the map's.
  std::string existing(std::string_view what, const std::string& reference, const std::string& from,
                       const std::string& place = "") {
    std::string path = loader_.files.resolve(from, reference);
    if (loader_.files.is_file(path)) return path;
    throw Error(fmt::format("the {} {} does not exist", what, path))
        .at(place)
        .hint("restore it, or correct the path in " + from);
  }

  Image keyed(Image pixels, const ImageReference& image) {
    if (!image.transparent) return pixels;
    Diagnostics unused_key;
    return with_transparent_key(std::move(pixels), image.transparent->with_alpha(255), unused_key);
  }

  void fill_image(ImageReference& image, const std::string& from, const std::string& place = "") {
    if (image.empty()) return;
    if (image.path.empty()) {
      image.file = from;
      Diagnostics warnings;
      Sprite sprite = in_file(from, [&] {
        return decode_sprite(image.embedded, "", warnings, loader_.workers, {.frame = 0, .as_stored = true});
      });
      loader_.diagnostics.add_for_file(from, warnings);
      image.pixels = std::make_shared<const Image>(keyed(std::move(sprite.frames.front().image), image));
    } else {
      image.file = existing("image", image.path, from, place);
      image.pixels = loader_.once<Image>(
          image.file, [&] { return keyed(load_image(loader_, image.file, options_), image); },
          "of a map" + (image.transparent ? color_text(*image.transparent) : ""));
    }
    image.size = image.pixels->size();
  }

  void fill_tileset(Tileset& tileset, const std::string& from) {
    keeping_fault(tileset.fault, [&] {
      fill_image(tileset.image, from);
      limits::check(tileset.grid_in(tileset.image.size).area(), limits::tileset_tiles, "tiles in a tileset");
    });
    for (Tile& tile : tileset.tiles) keeping_fault(tile.fault, [&] { fill_image(tile.image, from); });
  }

  void fill_listed(MapTileset& listed, const std::string& from) {
    if (listed.source.empty()) return fill_tileset(listed.tileset, from);
    listed.tileset.name = file_stem(listed.source);
    keeping_fault(listed.tileset.fault, [&] {
      const std::string path = existing("tileset", listed.source, from);
      listed.tileset = *loader_.once<Tileset>(path, [&] { return tileset_file(path); });
    });
  }

  /// The template's object, with its tile as an id of `map`, which gains the template's tileset.
  MapObject template_object(const std::string& path, TileMap& map, const std::string& place) {
    ObjectTemplate read =
        loader_.parse(path, [](const Bytes& bytes, Diagnostics&) { return decode_tiled_template(bytes); });
    const Gid id = read.object.gid & gid_id_mask;
    if (id == 0) return read.object;
    if (read.tileset) fill_listed(*read.tileset, path);
    const int tile = read.tileset ? static_cast<int>(id) - static_cast<int>(read.tileset->first_gid) : -1;
    if (const auto fault = read.tileset ? tile_fault(read.tileset->tileset, tile) : std::nullopt)
      throw Error(fault->what()).at(place);
    if (!read.tileset || tile < 0 || !has_tile(read.tileset->tileset, tile))
      throw Error(fmt::format("the id {} is not in the template's tileset", id)).in(path);
    const Gid first = map.tilesets.empty() ? 1 : map.tilesets.back().first_gid + limits::tileset_tiles;
    const auto [entry, is_new] = first_gids_.try_emplace(
        read.tileset->source.empty() ? path : loader_.files.resolve(path, read.tileset->source), first);
    if (is_new) {
      limits::check(int64_t{first} + limits::tileset_tiles, gid_id_mask, "tile ids");
      map.tilesets.push_back({first, entry->first, std::move(read.tileset->tileset)});
    }
    read.object.gid += entry->second - read.tileset->first_gid;
    return read.object;
  }

  void apply_template(MapObject& object, const Layer& layer, TileMap& map, const std::string& from) {
    auto known = templates_.find(object.template_path);
    if (known == templates_.end()) {
      const std::string place = fmt::format("{}, object {}", layer_name(layer), object.id);
      const std::string path = existing("template", object.template_path, from, place);
      known = templates_.emplace(object.template_path, template_object(path, map, place)).first;
    }
    inherit_from_template(object, known->second);
    if (object.gid == 0) object.gid = known->second.gid;
  }

  Loader& loader_;
  ImageReadOptions options_;
  /// By the path as the map spells it.
  std::map<std::string, MapObject> templates_;
  /// Of the tilesets that templates have added to the map, by file.
  std::map<std::string, Gid> first_gids_;
};

}  // namespace

TileMap decode_map(ByteView bytes, const Identity& found, Diagnostics& warnings) {
  if (found.kind != AssetKind::map) throw found.is_not("a map");
  return found.map->decode({bytes, found.json ? &*found.json : nullptr}, warnings);
}

TileMap load_map(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  const auto decode = [&](const Bytes& bytes, Diagnostics& warnings) {
    return decode_map(bytes, identify(bytes, path), warnings);
  };
  return complete_map(loader, path, loader.parse(path, decode), options);
}

TileMap complete_map(Loader& loader, const std::string& path, TileMap map, const ImageReadOptions& options) {
  in_file(path, [&] { TiledLoader(loader, options).complete(map, path); });
  return map;
}

void save_map(Files& files, const std::string& path, const TileMap& map, const MapWriteOptions& options) {
  for (const MapFormat::File& file : map_format_for(file_extension(path))->encode(map, path, options))
    files.write(file.path, as_bytes(file.text));
}

void save_map_tileset(Files& files, const std::string& path, const Tileset& tileset) {
  files.write(path, as_bytes(tileset_format_for(file_extension(path))->encode_tileset(tileset)));
}

Tileset load_map_tileset(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  Tileset tileset = in_file(path, [&] { return TiledLoader(loader, options).tileset_file(path); });
  if (tileset.fault) throw tileset.fault->in(path);
  return tileset;
}

}  // namespace scanloom
