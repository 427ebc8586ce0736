#include "scanloom/formats/map/ldtk/ldtk_field_writer.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/formats/map/ldtk/ldtk_writer.hpp"
#include "scanloom/formats/map/map_source.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/ldtk/auto_rules.hpp"
#include "scanloom/ops/ldtk/level_map.hpp"
#include "scanloom/ops/map/cell_layers.hpp"
#include "scanloom/render/map/map_view.hpp"

namespace scanloom {
namespace {

/// Sound projects may be far larger than a fuzzer has time for.
bool is_small_project(const LdtkProject& project) {
  constexpr int most = 256;
  const auto is_small = [](Size size) { return std::max(size.w, size.h) <= most; };
  return std::ranges::all_of(project.levels,
                             [&](const LdtkLevel& level) { return is_small(level.area.size()); }) &&
         std::ranges::all_of(project.tilesets,
                             [&](const LdtkTileset& tileset) {
                               return is_small(tileset.size) && tileset.grid + tileset.spacing <= most;
                             }) &&
         std::ranges::all_of(project.layers, [](const LdtkLayerDef& layer) { return layer.grid <= most; });
}

/// A level script's writer reads definitions that the project's reader passes over.
void write_default_fields(const Json& document) {
  const JsonField defs = JsonField(document)["defs"];
  Diagnostics warnings;
  const LdtkTargets targets{{}, [](const std::string& /*path*/) { return false; }};
  LdtkFieldWriter(defs, nullptr, {4, 4}).write({}, targets, warnings);
  for (const JsonField& entity : defs.list("entities"))
    LdtkFieldWriter(defs, &entity, {4, 4}).write({}, targets, warnings);
}

}  // namespace

void fuzz_ldtk(ByteView bytes) {
  static const auto pixels = std::make_shared<const Image>(filled_image({16, 16}, {200, 100, 50, 128}));
  Json document = Json::parse(bytes);
  Diagnostics warnings;
  const LdtkProject project = decode_ldtk_project(document, warnings);
  if (!is_small_project(project)) return;
  LevelMapper mapper(project, [](std::string_view /*what*/, const std::string& path) {
    return ImageReference{.path = path, .size = pixels->size(), .pixels = pixels};
  });
  std::vector<PlacedMap> maps;
  for (Json* const record : ldtk_level_records(document)) {
    LdtkLevel level = decode_ldtk_level(*record, project, project.levels.at(maps.size()));
    if (std::ranges::any_of(level.layers,
                            [](const LdtkLayer& layer) { return layer.cells.area() > 1 << 12; }))
      return;
    mapper.map_of(level, false);
    run_ldtk_rules(
        project, level, [&](const LdtkTileset& tileset) { return mapper.opaque_tiles(tileset); }, warnings);
    store_auto_tiles(*record, level);
    const PlacedMap& placed =
        maps.emplace_back(PlacedMap{level.name, "", level.area.corner(), mapper.map_of(level, true)});
    encode_map_source(placed, cell_arrays(placed.map, warnings), 32, "", "");
    encode_tiled_map(with_tiles_in_cells(placed.map, warnings), TiledSyntax::json);
  }
  change_ldtk_paths(document, [](std::string& path) { path += "/"; });
  write_default_fields(document);
  if (!maps.empty())
    world_view(std::move(maps), {.show_shapes = true}, warnings)->draw({0, 0, 24, 24}, 0)->read_band(0);
}

}  // namespace scanloom
