// Level scripts, their text grids, and terrain.json.

#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/level_json.hpp"
#include "scanloom/formats/map/terrain_json.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"
#include "scanloom/ops/level/build_level.hpp"
#include "scanloom/ops/terrain/terrain_preview.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

void fuzz_terrain_set(const Json& document) {
  const TerrainSet set = decode_terrain_set(document);
  encode_terrain_set(set);
  if (set.terrains.size() <= 8) terrain_preview(set);
}

LegendCells fuzzed_level_cells(const Level& level) {
  const CellSource& source = level.cells;
  const Image picture({{2, 2}, PixelKind::grey}, {0, 80, 160, 255});
  if (source.kind == CellSource::Kind::image) return cells_from_colors(picture, color_lookup(level.legend));
  if (source.kind == CellSource::Kind::heights) return cells_from_heights(picture, source.bands);
  return cells_from_rows({source.rows.begin(), source.rows.end()}, symbol_lookup(level.legend));
}

void fuzz_level_script(const Json& document) {
  const Level level = decode_level(document);
  const bool iso = level.projection && level.projection != ProjectionKind::square;
  const auto layout = static_cast<SheetLayout>(level.seed % 3);
  const TerrainSet set{layout, iso,        {16, 8},
                       2,      "base.png", {{"water"}, {"sand", "s.png"}, {"grass", "g.png"}}};
  const Tileset tiles = grid_tileset("tiles", "tiles.png", set.tile, {16, 1}, iso);
  if (level.cells.generator.size.area() > 1 << 12) return;
  LevelAssets assets{
      level.wang_set.empty()
          ? terrain_set_ground(level, set)
          : wang_ground(level, {.tileset = editor_tileset(set, "all.png", std::vector<Rgba>(3))}),
      {},
      std::vector(level.road_tilesets.size(), tiles),
      std::vector(level.object_tilesets.size(), ObjectTiles{{.tileset = tiles}, {"a", "b"}})};
  assets.cells = level.cells.kind == CellSource::Kind::generated
                     ? generate_cells(level, assets.ground->projection.kind)
                     : LevelCells{fuzzed_level_cells(level)};
  Diagnostics warnings;
  encode_tiled_map(level_map(level, assets, lay_out_level(level, assets), ObjectPosition::tile, warnings),
                   iso ? TiledSyntax::json : TiledSyntax::xml);
}

}  // namespace

void fuzz_level(ByteView bytes) {
  const std::string_view text = file_text(bytes);
  if (!text.starts_with('{')) {
    cells_from_text(text, symbol_lookup({{"~"}, {"g"}, {"\u2663"}}));
    return;
  }
  const Json document = Json::parse(bytes);
  if (document.find("terrains") != nullptr) {
    fuzz_terrain_set(document);
  } else {
    fuzz_level_script(document);
  }
}

}  // namespace scanloom
