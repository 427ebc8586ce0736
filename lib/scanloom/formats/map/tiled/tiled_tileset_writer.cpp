#include "scanloom/formats/map/tiled/tiled_dialect.hpp"

namespace scanloom {
namespace {

TiledElement tiled_tile_element(const Tile& tile, TiledDialect dialect) {
  TiledElement element{"tile", "tiles"};
  element.set("id", tile.id);
  if (!tile.type.empty()) element.set("type", tile.type);
  if (!tile.area.empty()) set_tiled_rect(element, tile.area);
  if (tile.probability != 1) element.set("probability", tiled_number(tile.probability));
  dialect.add_extras(element, tile.extras);
  dialect.add_properties(element, tile.properties);
  dialect.add_image(element, tile.image);
  for (const Layer& layer : tile.collision) {
    TiledElement shapes = dialect.layer(layer, layer.id);
    shapes.key = "objectgroup";
    shapes.listed = false;
    for (const MapObject& object : layer.objects) shapes.add(dialect.object(object, object.id));
    element.add(std::move(shapes));
  }
  for (const TileFrame& frame : tile.animation) {
    element.add(
        {"frame", "animation", true, "animation", {{"tileid", frame.tile}, {"duration", frame.duration}}});
  }
  return element;
}

TiledElement tiled_wang_element(const WangSet& set, TiledDialect dialect) {
  TiledElement element{"wangset", "wangsets", true, "wangsets"};
  element.attributes = {
      {"name", set.name}, {"type", tiled_name(tiled_names::wang_kinds(), set.kind)}, {"tile", set.tile}};
  dialect.start_lists(element, {"colors", "wangtiles"});
  for (const WangColor& color : set.colors) {
    element.add({"wangcolor",
                 "colors",
                 true,
                 {},
                 {{"name", color.name},
                  {"color", tiled_color_text(color.color)},
                  {"tile", color.tile},
                  {"probability", tiled_number(color.probability)}}});
    dialect.add_extras(element.children.back(), color.extras);
    dialect.add_properties(element.children.back(), color.properties);
  }
  for (const WangTile& tile : set.tiles) {
    element.add({"wangtile",
                 "wangtiles",
                 true,
                 {},
                 {{"tileid", tile.tile}, {"wangid", Json::array_of(tile.colors)}}});
  }
  dialect.add_extras(element, set.extras);
  dialect.add_properties(element, set.properties);
  return element;
}

}  // namespace

void add_tiled_tileset(TiledElement& element, const Tileset& tileset, TiledDialect dialect) {
  const bool collection = tileset.image.empty();
  element.set("name", tileset.name);
  set_tiled_size(element, "tile", tileset.tile);
  element.set("spacing", tileset.spacing);
  element.set("margin", tileset.margin);
  element.set("tilecount", collection ? std::ssize(tileset.tiles) : tileset.id_count());
  element.set("columns", collection ? tileset.shown_columns : tileset.grid_in(tileset.image.size).w);
  if (tileset.alignment != Alignment::unspecified)
    element.set("objectalignment", tiled_name(tiled_names::alignments(), tileset.alignment));
  if (tileset.fits_grid) element.set("tilerendersize", "grid");
  if (tileset.keeps_aspect) element.set("fillmode", "preserve-aspect-fit");
  if (tileset.offset != Point{})
    element.add({"tileoffset", "tileoffset", false, {}, {{"x", tileset.offset.x}, {"y", tileset.offset.y}}});
  if (const std::optional<Size> grid = tileset.isometric_grid) {
    element.add(
        {"grid", "grid", false, {}, {{"orientation", "isometric"}, {"width", grid->w}, {"height", grid->h}}});
  }
  if (const TileTransforms allowed = tileset.transforms; allowed != TileTransforms{}) {
    element.add({"transformations",
                 "transformations",
                 false,
                 {},
                 {{"hflip", allowed.flip_x},
                  {"vflip", allowed.flip_y},
                  {"rotate", allowed.rotate},
                  {"preferuntransformed", allowed.prefer_untransformed}}});
  }
  dialect.add_extras(element, tileset.extras);
  dialect.add_properties(element, tileset.properties);
  dialect.add_image(element, tileset.image);
  for (const Tile& tile : tileset.tiles) element.add(tiled_tile_element(tile, dialect));
  for (const WangSet& set : tileset.wang_sets) element.add(tiled_wang_element(set, dialect));
}

std::string encode_tiled_tileset(const Tileset& tileset, TiledSyntax syntax) {
  const TiledDialect dialect(syntax);
  TiledElement root = dialect.document("tileset");
  add_tiled_tileset(root, tileset, dialect);
  return dialect.text(root);
}

}  // namespace scanloom
