#include "scanloom/formats/sheet/tile_sheet_json.hpp"

#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

SheetTile read_sheet_tile(const JsonField& field) {
  field.allow_keys({"x", "y", "w", "h", "anchor"});
  const auto number = [&](std::string_view key, int least) {
    return field[key].integer(least, limits::image_side);
  };
  const std::optional<JsonField> anchor = field.find("anchor");
  return {{number("x", 0), number("y", 0), number("w", 1), number("h", 1)},
          anchor ? read_point(*anchor) : Point{}};
}

}  // namespace

bool is_tile_sheet(const Json& document) {
  return document.find("tiles") != nullptr && document.find("tilewidth") == nullptr;
}

TileSheet decode_tile_sheet(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys({"image", "transparent", "tiles"});
  TileSheet sheet{root["image"].text()};
  if (sheet.image.empty()) throw root["image"].expected("the path of a picture");
  if (const auto color = root.find("transparent")) sheet.transparent = read_color(*color);
  const std::vector<JsonField> tiles = root["tiles"].items();
  if (tiles.empty()) throw root["tiles"].error("a tileset needs at least one tile");
  limits::check(std::ssize(tiles), limits::frames, "tiles");
  for (const JsonField& tile : tiles) sheet.tiles.push_back(read_sheet_tile(tile));
  return sheet;
}

Json encode_tile_sheet(const TileSheet& sheet) {
  Json tiles = Json::array();
  for (const auto& [area, anchor] : sheet.tiles) {
    tiles.push(Json::object(
        {{"x", area.x}, {"y", area.y}, {"w", area.w}, {"h", area.h}, {"anchor", to_json(anchor)}}));
  }
  Json document = Json::object({{"image", sheet.image}});
  if (sheet.transparent) document.add("transparent", to_json(*sheet.transparent));
  document.add("tiles", std::move(tiles));
  return document;
}

}  // namespace scanloom
