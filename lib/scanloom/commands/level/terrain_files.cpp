#include "scanloom/commands/level/terrain_files.hpp"

#include "scanloom/base/path.hpp"
#include "scanloom/formats/map/terrain_json.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/ops/terrain/terrain_preview.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"
#include "scanloom/ops/terrain/transitions.hpp"

namespace scanloom {
namespace {

/// The colour that stands for a tile of the top row in Tiled.
Rgba tile_swatch(const Image& sheet, Size tile, int column) {
  return sheet.color_at({column * tile.w + tile.w / 2, tile.h / 2}).with_alpha(255);
}

}  // namespace

void save_terrain_files(Context& context, const std::string& folder, const TerrainSheets& made,
                        Compression compression) {
  const TerrainSet& set = made.set;
  const auto save = [&](const std::string& name, const Image& image) {
    save_png(context.files, context.workers, join_path(folder, name), image, compression);
  };
  const std::string all_tiles = "terrain.tiles.png";
  save(all_tiles, stacked_sheets(set, made.bases, made.sheets));
  save(set.base, made.bases);
  std::vector<Rgba> swatches;
  for (int n = 0; n < std::ssize(set.terrains); ++n) {
    swatches.push_back(tile_swatch(made.bases, set.tile, n));
    if (n > 0) save(set.terrains[n].image, made.sheets[n - 1]);
  }
  const auto write = [&](const std::string& name, const std::string& text) {
    context.files.write(join_path(folder, name), as_bytes(text));
  };
  write("terrain.json", terrain_set_json(set).dump());
  write("terrain.tsx", write_tiled_tileset(editor_tileset(set, all_tiles, swatches), TiledSyntax::xml));
  write("terrain.preview.tmx", write_tiled_map(terrain_preview(set), TiledSyntax::xml));
}

void save_way_files(Context& context, const std::string& base, const Image& sheet, TileShape shape,
                    Compression compression) {
  const std::string name = file_name(base);
  const Size tile = shape.size();
  save_png(context.files, context.workers, base + ".png", sheet, compression);

  Tileset tileset =
      grid_tileset(name, name + ".png", tile, {sheet.width() / tile.w, sheet.height() / tile.h}, shape.iso);
  add_direction_flags(tileset);
  tileset.wang_sets.push_back(way_wang_set(name, tile_swatch(sheet, tile, all_sides), tileset.id_count()));
  context.files.write(base + ".tsx", as_bytes(write_tiled_tileset(tileset, TiledSyntax::xml)));

  TileSheet ours{tileset.image.path};
  for (int id = 0; id < tileset.id_count(); ++id) {
    ours.tiles.push_back({tileset.tile_area(id, sheet.size()), {tile.w / 2, tile.h / 2}});
  }
  context.files.write(base + ".json", as_bytes(tile_sheet_json(ours).dump()));
}

}  // namespace scanloom
