// TSX and TSJ, and the same inside a map. A tileset has one image that is cut by tilewidth, tileheight,
// margin and spacing, or an image for each of its tiles.

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"

namespace scanloom {
namespace {

constexpr int highest_tile_id = limits::tileset_tiles - 1;

Size tiled_image_size(const TiledNode& node, const char* width, const char* height) {
  return {std::max(0, node.integer_or(width, 0, -1, limits::image_side)),
          std::max(0, node.integer_or(height, 0, -1, limits::image_side))};
}

void read_tile_parts(const TiledNode& node, Tile& tile) {
  tile.image = read_tiled_image(node);
  tile.area = Rect::at(
      {node.integer_or("x", 0, 0, limits::image_side), node.integer_or("y", 0, 0, limits::image_side)},
      tiled_image_size(node, "width", "height"));
  tile.type = read_tiled_type(node);
  for (const TiledNode& frame : node.wrapped_children("animation", "frame")) {
    tile.animation.push_back(
        {frame.integer("tileid", 0, highest_tile_id), frame.integer("duration", 0, INT32_MAX)});
  }
  limits::check(std::ssize(tile.animation), limits::frames, "frames of one tile");
  tile.properties = read_tiled_properties(node);
}

Tile read_tiled_tile(const TiledNode& node, std::optional<Error>& unread) {
  Tile tile{read_tiled_tile_id(node)};
  keeping_fault(tile.fault, [&] { read_tile_parts(node, tile); });
  keeping_fault(unread, [&] {
    tile.probability = node.number("probability", 0, INT32_MAX).value_or(1);
    tile.extras = node.others(
        "id type class x y width height image imagewidth imageheight animation properties propertytypes "
        "probability objectgroup terrain");
    Diagnostics of_drawing;
    if (const std::optional<TiledNode> shapes = node.child("objectgroup"))
      tile.collision.push_back(read_tiled_layer(*shapes, LayerKind::objects, of_drawing));
  });
  return tile;
}

std::vector<Tile> read_tiled_tiles(const TiledNode& tileset, std::optional<Error>& unread) {
  std::vector<Tile> tiles;
  for (const TiledNode& node : tileset.children("tiles", "tile"))
    tiles.push_back(read_tiled_tile(node, unread));
  std::ranges::sort(tiles, {}, &Tile::id);
  for (size_t i = 1; i < tiles.size(); ++i) {
    if (tiles[i - 1].id != tiles[i].id) continue;
    tiles[i - 1].fault = tiles[i].fault =
        tileset.placed(Error(fmt::format("tile {} is described twice", tiles[i].id)).hint("keep one"));
  }
  return tiles;
}

/// Before Tiled 1.2, JSON kept the tiles' properties apart from the tiles.
void read_old_tile_properties(const TiledNode& node, Tileset& tileset) {
  const Json* const types = node.json().value().find("tilepropertytypes");
  for (const TiledNode& tile : node.children("tileproperties", "")) {
    const Json* const own_types = types != nullptr ? types->find(tile.tag()) : nullptr;
    const Json owner = Json::object(
        {{"properties", tile.json().value()}, {"propertytypes", own_types != nullptr ? *own_types : Json()}});
    tileset.describe(read_tiled_tile_id(tile)).properties =
        read_tiled_properties(TiledNode(JsonField(owner)));
  }
}

void read_editing_parts(const TiledNode& node, Tileset& tileset) {
  std::string known =
      "firstgid type version tiledversion name tilewidth tileheight margin spacing tilecount columns "
      "tileoffset "
      "objectalignment tilerendersize fillmode image imagewidth imageheight transparentcolor properties "
      "propertytypes "
      "tiles tile tileproperties tilepropertytypes wangsets terrains terraintypes transformations";
  tileset.extras = node.others(tileset.isometric_grid ? known + " grid" : known);
  if (!node.is_xml()) read_old_tile_properties(node, tileset);
  tileset.shown_columns = node.integer_or("columns", 0, 0, INT32_MAX);
  if (const std::optional<TiledNode> allowed = node.child("transformations")) {
    const auto flag = [&](const char* name) { return allowed->flag(name).value_or(false); };
    tileset.transforms = {flag("hflip"), flag("vflip"), flag("rotate"), flag("preferuntransformed")};
  }
  tileset.wang_sets = read_tiled_wang_sets(node);
}

Tileset read_tileset_node(const TiledNode& node) {
  Tileset tileset{node.text("name")};
  tileset.image = read_tiled_image(node);
  const int least = tileset.image.empty() ? 0 : 1;
  const int most = tileset.image.empty() ? limits::image_side : limits::tile_side;
  tileset.tile = {node.integer("tilewidth", least, most), node.integer("tileheight", least, most)};
  tileset.margin = node.integer_or("margin", 0, 0, limits::tile_side);
  tileset.spacing = node.integer_or("spacing", 0, 0, limits::tile_side);
  if (const std::optional<TiledNode> offset = node.child("tileoffset")) {
    tileset.offset = {offset->integer_or("x", 0, -limits::image_side, limits::image_side),
                      offset->integer_or("y", 0, -limits::image_side, limits::image_side)};
  }
  tileset.alignment = static_cast<Alignment>(node.choice("objectalignment", tiled_names::alignments()));
  tileset.fits_grid = node.choice("tilerendersize", {"tile", "grid"}) == 1;
  tileset.keeps_aspect = node.choice("fillmode", {"stretch", "preserve-aspect-fit"}) == 1;
  if (const std::optional<TiledNode> grid = node.child("grid");
      grid && grid->text("orientation") == "isometric")
    tileset.isometric_grid = tiled_image_size(*grid, "width", "height");
  tileset.tiles = read_tiled_tiles(node, tileset.unread);
  tileset.properties = read_tiled_properties(node);
  keeping_fault(tileset.unread, [&] { read_editing_parts(node, tileset); });
  return tileset;
}

}  // namespace

int read_tiled_tile_id(const TiledNode& tile) {
  const std::optional<int64_t> key = parse_integer(tile.tag());
  return key && *key >= 0 && *key <= highest_tile_id ? static_cast<int>(*key)
                                                     : tile.integer("id", 0, highest_tile_id);
}

std::string read_tiled_type(const TiledNode& owner) {
  return owner.text(owner.has("class") ? "class" : "type");
}

ImageReference read_tiled_image(const TiledNode& owner) {
  if (!owner.is_xml()) {
    return {owner.text("image"), tiled_image_size(owner, "imagewidth", "imageheight"),
            owner.color("transparentcolor")};
  }
  const std::optional<TiledNode> node = owner.child("image");
  if (!node) return {};
  ImageReference image{node->text("source"), tiled_image_size(*node, "width", "height"),
                       node->color("trans")};
  if (const std::optional<TiledNode> data = node->child("data"); data && image.path.empty()) {
    try {
      image.embedded = decode_base64(data->data());
    } catch (const Error& error) {
      throw data->placed(error);
    }
  }
  return image;
}

MapTileset read_listed_tileset(const TiledNode& node) {
  MapTileset listed{static_cast<Gid>(node.integer("firstgid", 1, gid_id_mask)), node.text("source")};
  if (listed.source.empty()) listed.tileset = read_tileset_node(node);
  return listed;
}

Tileset decode_tiled_tileset(ByteView bytes) {
  const TiledDocument document(bytes);
  check_tiled_root(document.root(), "tileset");
  return read_tileset_node(document.root());
}

}  // namespace scanloom
