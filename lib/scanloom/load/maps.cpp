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
  /// Where a tile of the tileset being loaded is first used, or any of its tiles for -1; may be empty.
  using UseFinder = std::function<std::string(int id)>;

  TiledLoader(Loader& loader, const ImageReadOptions& options) : loader_(loader), options_(options) {}

  void complete(TileMap& map, const std::string& path) {
    for (MapTileset& listed : map.tilesets) {
      fill_listed(listed, path, [&](int id) {
        const std::optional<TileUse> use = find_tile_use(map, [&](Gid gid) {
          const MapTile tile = tile_of(map, gid);
          return tile.owner == &listed && (id < 0 || tile.id == id);
        });
        return use ? use->place : "";
      });
    }
    check_tile_ids(map);
    for_each_layer(map.layers, [&](Layer& layer) {
      fill_image(layer.image, path, [&] { return layer_name(layer); });
      for (MapObject& object : layer.objects) {
        if (!object.template_path.empty()) apply_template(object, layer, map, path);
      }
    });
  }

  Tileset tileset_file(const std::string& path, const UseFinder& use_of) {
    Tileset tileset = loader_.parse(path, [&](const Bytes& bytes, Diagnostics&) {
      const MapFormat* const format = tileset_format_for(file_extension(path));
      return (format != nullptr ? *format : map_formats().front()).decode_tileset(bytes);
    });
    fill_tileset(tileset, path, use_of);
    return tileset;
  }

 private:
  using PlaceFinder = std::function<std::string()>;

  /// The path of a file that must exist. The Error names no file, and so gets the map's.
  std::string existing(std::string_view what, const std::string& reference, const std::string& from,
                       const PlaceFinder& place) {
    std::string path = loader_.files.resolve(from, reference);
    if (loader_.files.is_file(path)) return path;
    throw Error(fmt::format("the {} {} does not exist", what, path))
        .at(place())
        .hint("restore it, or correct the path in " + from);
  }

  Image keyed(Image pixels, const ImageReference& image) {
    if (!image.transparent) return pixels;
    Diagnostics unused_key;
    return with_transparent_key(std::move(pixels), image.transparent->with_alpha(255), unused_key);
  }

  void fill_image(ImageReference& image, const std::string& from, const PlaceFinder& place) {
    if (image.empty()) return;
    if (image.path.empty()) {
      image.file = from;
      Diagnostics warnings;
      Sprite sprite =
          in_file(from, [&] { return decode_sprite(image.embedded, "", warnings, loader_.workers); });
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

  void fill_tileset(Tileset& tileset, const std::string& from, const UseFinder& use_of) {
    fill_image(tileset.image, from, [&] { return use_of(-1); });
    for (Tile& tile : tileset.tiles) fill_image(tile.image, from, [&] { return use_of(tile.id); });
    in_file(from, [&] { check_tiles(tileset); });
  }

  void fill_listed(MapTileset& listed, const std::string& from, const UseFinder& use_of) {
    if (listed.source.empty()) return fill_tileset(listed.tileset, from, use_of);
    const std::string path = existing("tileset", listed.source, from, [&] { return use_of(-1); });
    listed.tileset = *loader_.once<Tileset>(path, [&] { return tileset_file(path, use_of); });
  }

  /// The template's object, with its tile as an id of `map`, which gains the template's tileset.
  MapObject template_object(const std::string& path, TileMap& map, const std::string& place) {
    ObjectTemplate read =
        loader_.parse(path, [](const Bytes& bytes, Diagnostics&) { return decode_tiled_template(bytes); });
    const Gid id = read.object.gid & gid_id_mask;
    if (id == 0) return read.object;
    if (read.tileset) fill_listed(*read.tileset, path, [&](int /*id*/) { return place; });
    if (!read.tileset || id < read.tileset->first_gid ||
        !has_tile(read.tileset->tileset, static_cast<int>(id - read.tileset->first_gid))) {
      throw Error(fmt::format("the id {} is not in the template's tileset", id)).in(path);
    }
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
      std::string place = fmt::format("{}, object {}", layer_name(layer), object.id);
      const std::string path = existing("template", object.template_path, from, [&] { return place; });
      known = templates_.emplace(object.template_path, template_object(path, map, place)).first;
    }
    inherit_from_template(object, known->second);
    if (object.gid == 0) object.gid = known->second.gid;
  }

  Loader& loader_;
  const ImageReadOptions& options_;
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

void save_map(Files& files, const std::string& path, const TileMap& map) {
  for (const MapFormat::File& file : map_format_for(file_extension(path))->encode(map, path))
    files.write(file.path, as_bytes(file.text));
}

void save_map_tileset(Files& files, const std::string& path, const Tileset& tileset) {
  files.write(path, as_bytes(tileset_format_for(file_extension(path))->encode_tileset(tileset)));
}

Tileset load_map_tileset(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  return in_file(
      path, [&] { return TiledLoader(loader, options).tileset_file(path, [](int /*id*/) { return ""; }); });
}

}  // namespace scanloom
