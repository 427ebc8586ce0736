#include "scanloom/load/maps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"
#include "scanloom/load/references.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/render/draw/backdrop.hpp"
#include "scanloom/render/map/map_view.hpp"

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
  if (object.shape == Shape::box) {
    object.shape = model.shape;
    if (!object.details) object.details = model.details;
  }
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

  void complete(TileMap& map, const std::string& path, Templates templates) {
    for (MapTileset& listed : map.tilesets) fill_listed(listed, path);
    check_used_tiles(map);
    for_each_layer(map.layers, [&](Layer& layer) {
      fill_image(layer.image, path, layer_name(layer));
      for (MapObject& object : layer.objects) {
        if (!object.template_path.empty()) apply_template(object, layer, map, path, templates);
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
      return (found.map != nullptr && found.map->decode_tileset != nullptr ? *found.map
                                                                           : map_formats().front())
          .decode_tileset(bytes);
    });
    for (Tile& tile : tileset.tiles) {
      if (tile.fault) tile.fault = tile.fault->in(path);
    }
    fill_tileset(tileset, path);
    return tileset;
  }

 private:
  std::string existing(std::string_view what, const std::string& reference, const std::string& from,
                       const std::string& place = "") {
    return at_place(place, [&] { return existing_reference(loader_.files, what, reference, from); });
  }

  /// Tiled takes a map in place of a picture, and draws it on its background colour.
  std::shared_ptr<const Image> picture_or_map(const std::string& path) {
    if (kind_by_name(path) != AssetKind::map && file_extension(path) != ".json")
      return load_shared_image(loader_, path, options_);
    TileMap map = load_map(loader_, path, options_);
    const Rgba background = map.background.value_or(clear_color);
    Diagnostics warnings;
    const std::unique_ptr<DrawnMap> view =
        in_file(path, [&] { return map_view(std::move(map), {}, warnings); });
    loader_.diagnostics.add_for_file(path, warnings);
    return in_file(path, [&] {
      return std::make_shared<const Image>(
          collect_rows(*over_backdrop(view->draw(view->bounds(), 0), background), loader_.workers));
    });
  }

  static std::shared_ptr<const Image> keyed(std::shared_ptr<const Image> pixels,
                                            const ImageReference& image) {
    if (!image.transparent) return pixels;
    Diagnostics unused_key;
    return std::make_shared<const Image>(
        with_transparent_key(*pixels, image.transparent->with_alpha(255), unused_key));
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
      image.pixels = keyed(std::make_shared<const Image>(std::move(sprite.frames.front().image)), image);
    } else {
      image.file = existing("image", image.path, from, place);
      image.pixels = loader_.once<Image>(
          image.file, [&] { return keyed(picture_or_map(image.file), image); },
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

  /// The first id of a template's tileset in `map`, which gains it if need be.
  Gid first_gid_in(TileMap& map, const std::string& from, MapTileset listed,
                   const std::string& template_path) {
    const PathChange rebase = rebasing(loader_.files, template_path, from);
    if (listed.source.empty()) {
      change_paths(listed.tileset, rebase);
    } else {
      const auto spelling = [&](const std::string& file, const std::string& source) {
        return loader_.files.reference(from, loader_.files.resolve(file, source));
      };
      listed.source = spelling(template_path, listed.source);
      for (const MapTileset& own : map.tilesets) {
        if (!own.source.empty() && spelling(from, own.source) == listed.source) return own.first_gid;
      }
    }
    listed.first_gid = map.tilesets.empty() ? 1
                                            : map.tilesets.back().first_gid +
                                                  std::max(map.tilesets.back().tileset.id_count(), 1);
    limits::check(int64_t{listed.first_gid} + listed.tileset.id_count(), gid_id_mask, "tile ids");
    return map.tilesets.emplace_back(std::move(listed)).first_gid;
  }

  /// The template's object, with its tile and its paths as those of `map`.
  MapObject template_object(const std::string& path, TileMap& map, const std::string& from,
                            const std::string& place) {
    ObjectTemplate read =
        loader_.parse(path, [](const Bytes& bytes, Diagnostics&) { return decode_tiled_template(bytes); });
    change_paths(read.object.properties, rebasing(loader_.files, path, from));
    const Gid id = read.object.gid & gid_id_mask;
    if (id == 0) return read.object;
    if (read.tileset) fill_listed(*read.tileset, path);
    const int tile = read.tileset ? static_cast<int>(id) - static_cast<int>(read.tileset->first_gid) : -1;
    if (const auto fault = read.tileset ? tile_fault(read.tileset->tileset, tile) : std::nullopt)
      throw Error(fault->what()).at(place);
    if (!read.tileset || tile < 0 || !has_tile(read.tileset->tileset, tile))
      throw Error(fmt::format("the id {} is not in the template's tileset", id)).in(path);
    read.object.gid += first_gid_in(map, from, *read.tileset, path) - read.tileset->first_gid;
    return read.object;
  }

  void apply_template(MapObject& object, const Layer& layer, TileMap& map, const std::string& from,
                      Templates templates) {
    auto known = templates_.find(object.template_path);
    if (known == templates_.end()) {
      const std::string place = fmt::format("{}, object {}", layer_name(layer), object.id);
      const std::string path = existing("template", object.template_path, from, place);
      TileMap unused;
      known = templates_
                  .emplace(object.template_path,
                           template_object(path, templates == Templates::kept ? unused : map, from, place))
                  .first;
    }
    if (templates == Templates::kept) return;
    object.template_path.clear();
    inherit_from_template(object, known->second);
    if (object.gid == 0) object.gid = known->second.gid;
  }

  Loader& loader_;
  ImageReadOptions options_;
  /// By the path as the map spells it.
  std::map<std::string, MapObject> templates_;
};

}  // namespace

TileMap decode_map(ByteView bytes, const Identity& found, Diagnostics& warnings) {
  if (found.kind != AssetKind::map) throw found.is_not("a map");
  if (found.map->decode == nullptr)
    throw Error("this holds several maps, and one Tiled map is needed")
        .hint("`scanloom map --level` makes one");
  return found.map->decode({bytes, found.json ? &*found.json : nullptr}, warnings);
}

TileMap load_map(Loader& loader, const std::string& path, const ImageReadOptions& options) {
  const auto decode = [&](const Bytes& bytes, Diagnostics& warnings) {
    return decode_map(bytes, identify(bytes, path), warnings);
  };
  return complete_map(loader, path, loader.parse(path, decode), options);
}

TileMap complete_map(Loader& loader, const std::string& path, TileMap map, const ImageReadOptions& options,
                     Templates templates) {
  in_file(path, [&] { TiledLoader(loader, options).complete(map, path, templates); });
  return map;
}

void save_map(Files& files, const std::string& path, const TileMap& map, const MapWriteOptions& options) {
  map_format_for(file_extension(path))->encode(map, options, files.create(path));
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
