#include "scanloom/base/error.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"
#include "scanloom/model/map/map_paths.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/render/map/map_view.hpp"

namespace scanloom {
namespace {

void give_stand_in_pixels(ImageReference& image) {
  static const auto pixels = std::make_shared<const Image>(filled_image({16, 16}, {200, 100, 50, 128}));
  if (image.empty()) return;
  image.pixels = pixels;
  image.size = pixels->size();
}

void give_stand_in_pixels(Tileset& tileset) {
  give_stand_in_pixels(tileset.image);
  for (Tile& tile : tileset.tiles) give_stand_in_pixels(tile.image);
  Diagnostics warnings;
  warn_of_tile_faults(tileset, "", warnings);
}

void draw_corner_of_fuzzed_map(TileMap map, MapEdges edges) {
  Diagnostics warnings;
  const std::unique_ptr<DrawnMap> view =
      map_view(std::move(map), {.edges = edges, .show_shapes = true}, warnings);
  const Rect reach = view->reach(0);
  view->draw(Rect::at(reach.corner(), {24, 24}), view->timeline().loop / 2)->read_band(0);
  view->draw({0, 0, 24, 24}, 0)->read_band(0);
}

void fuzz_map_of_tiled(ByteView bytes) {
  Diagnostics warnings;
  TileMap map = decode_tiled_map(bytes, warnings);
  for (MapTileset& listed : map.tilesets) give_stand_in_pixels(listed.tileset);
  for_each_layer(map.layers, [](Layer& layer) { give_stand_in_pixels(layer.image); });
  check_used_tiles(map);
  draw_corner_of_fuzzed_map(map, {});
  change_paths(map, [](std::string& path) { path += "/"; });
  if (map.size.area() <= 1 << 12) {
    encode_tiled_map(map, TiledSyntax::json);
    encode_tiled_map(map, TiledSyntax::xml);
  }
  if (map.projection.is_staggered() && !map.infinite && map.size.w > 1)
    draw_corner_of_fuzzed_map(map, {true, true});
}

}  // namespace

/// A file is tried as a template, as a tileset and as a map.
void fuzz_tiled(ByteView bytes) {
  try {
    decode_tiled_template(bytes);
  } catch (const Error&) {
    try {
      Tileset tileset = decode_tiled_tileset(bytes);
      give_stand_in_pixels(tileset);
      encode_tiled_tileset(tileset, TiledSyntax::xml);
    } catch (const Error&) {
      fuzz_map_of_tiled(bytes);
    }
  }
}

}  // namespace scanloom
