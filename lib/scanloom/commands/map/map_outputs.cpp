#include "scanloom/commands/map/map_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/map_arrays.hpp"
#include "scanloom/formats/map/map_source.hpp"
#include "scanloom/formats/map/tiled/tiled_world.hpp"
#include "scanloom/formats/source_code.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/map_copies.hpp"
#include "scanloom/load/references.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/map/cell_layers.hpp"

namespace scanloom {
namespace {

/// Tiled cannot stretch or cut an image layer, so the layer is drawn into a picture of the level's size.
void bake_fitted_images(TileMap& map, Workers& workers) {
  for (Layer& layer : map.layers) {
    if (!layer.fit) continue;
    Diagnostics none;
    const std::unique_ptr<DrawnMap> view = map_view(
        {.projection = map.projection, .size = map.size, .layers = {layer}, .canvas = map.canvas}, {}, none);
    layer.image = {
        .path = "",
        .size = *map.canvas,
        .pixels = std::make_shared<const Image>(collect_rows(*view->draw(view->bounds(), 0), workers))};
    layer.offset = {};
    layer.fit.reset();
  }
}

/// What the arrays of `format` have no place for.
std::vector<std::string> parts_without_arrays(const TileMap& map, const std::vector<CellArray>& arrays,
                                              MapOutputOptions::Format format) {
  std::vector<std::string> parts;
  const bool cells_alone = format != MapOutputOptions::Format::c;
  const auto is_own = [](const Property& property) { return !property.name.starts_with("ldtk."); };
  if (cells_alone && std::ranges::any_of(map.properties, is_own)) parts.emplace_back("the map's properties");
  for (const ResolvedLayer& flat : resolved_layers(map)) {
    const Layer& layer = *flat.layer;
    if (!layer.image.empty()) parts.push_back("the picture of " + layer_name(layer));
    if (cells_alone && !layer.objects.empty()) parts.push_back("the objects of " + layer_name(layer));
    if (cells_alone && !layer.properties.empty()) parts.push_back("the properties of " + layer_name(layer));
    if (layer.kind == LayerKind::tiles && flat.offset != RealPoint{})
      parts.push_back("the offset of " + layer_name(layer));
  }
  if (cells_alone && !arrays.empty() && arrays.front().first != Point{})
    parts.push_back("the place of the first cell, which is " + cell_name(arrays.front().first));
  return parts;
}

class WorldSaver {
 public:
  WorldSaver(Context& context, std::string input, std::string picture_start, const MapOutputOptions& options)
      : context_(context),
        files_(context.files),
        input_(std::move(input)),
        options_(options),
        pictures_(context.loader, std::move(picture_start), options.compression) {}

  void save_tiled(PlacedMap placed, const std::string& path, Diagnostics& warnings) {
    TileMap& map = placed.map;
    if (map.canvas) {
      bake_fitted_images(map, context_.workers);
      map = with_tiles_in_cells(std::move(map), warnings);
    }
    if (options_.embed_tilesets) embed_tilesets(files_, map, placed.file);
    if (const std::optional<Error> unread = unread_part(map)) throw unread->in(placed.file);
    change_paths(map, rebasing(files_, placed.file, path));
    pictures_.save_unsaved(map, path);
    const MapFormat& format =
        *map_format_for(options_.format == MapOutputOptions::Format::tmx ? ".tmx" : ".tmj");
    format.encode(map, options_.writing, files_.create(path));
  }

  void save_arrays(const PlacedMap& placed, const std::string& base, const std::string& name,
                   Diagnostics& warnings) {
    using Format = MapOutputOptions::Format;
    const std::vector<CellArray> arrays = cell_arrays(placed.map, warnings);
    for (const CellArray& array : arrays) check_cells_fit(array, options_.cell_bits);
    if (arrays.empty() && options_.format != Format::c)
      throw Error("it has no tile layer and no IntGrid").hint("--to c holds objects too");
    if (const std::vector<std::string> lost = parts_without_arrays(placed.map, arrays, options_.format);
        !lost.empty())
      warnings.warn("the arrays leave out " + listed(lost, 8));
    if (options_.format == Format::c) {
      for (const SourceFile& file : encode_map_source(placed, arrays, options_.cell_bits, base, name))
        write_unless_foreign(files_, file.path, file.text, input_, source_mark);
      return;
    }
    for (const CellArray& array : arrays) {
      const bool csv = options_.format == Format::csv;
      files_.write(fmt::format("{}.{}.{}", base, array.name, csv ? "csv" : "bin"),
                   csv ? to_bytes(encode_csv_cells(array)) : encode_binary_cells(array, options_.cell_bits));
    }
  }

 private:
  Context& context_;
  Files& files_;
  std::string input_;
  const MapOutputOptions& options_;
  PictureSaver pictures_;
};

}  // namespace

void save_world(Context& context, const std::string& input, World world, const std::string& base,
                const std::string& extension, const MapOutputOptions& options) {
  WorldSaver saver(context, input, base + (world.several ? "/" : "."), options);
  const std::string world_path = base + ".world";
  TiledWorld index{.properties = world.properties, .extras = world.extras};
  const std::vector<Rect> regions =
      world.several ? geometry_of_world(world.maps).regions : std::vector<Rect>{};
  for (PlacedMap& placed : world.maps) {
    const auto converted =
        world.several && !placed.map.canvas
            ? options.converted.find(context.files.reference(options.first_input, placed.file))
            : options.converted.end();
    const bool is_input = converted != options.converted.end();
    const std::string own_base = is_input        ? converted->second
                                 : world.several ? join_path(base, placed.name)
                                                 : base;
    const std::string title =
        placed.map.canvas ? fmt::format("{}: level \"{}\"", input, placed.name) : placed.file;
    if (world.several)
      index.maps.push_back({context.files.reference(world_path, own_base + extension),
                            Rect::at(placed.at, regions[index.maps.size()].size())});
    if (is_input) continue;
    Diagnostics warnings;
    in_file(title, [&] {
      if (options.is_tiled()) return saver.save_tiled(std::move(placed), own_base + extension, warnings);
      saver.save_arrays(placed, own_base, file_name(base) + (world.several ? "_" + placed.name : ""),
                        warnings);
    });
    context.diagnostics.add_for_file(title, warnings);
  }
  if (options.is_tiled() && !world.ruled_layers.empty()) {
    context.diagnostics.warn(
        fmt::format("{}: Tiled cannot hold the auto-layer rules of {}; their tiles are kept, and --rules "
                    "works them out afresh without this warning",
                    input, listed(world.ruled_layers, 8)));
  }
  if (!world.several || !options.is_tiled()) return;
  change_paths(index.properties, rebasing(context.files, input, world_path));
  context.files.write(world_path, as_bytes(encode_tiled_world(index)));
}

}  // namespace scanloom
