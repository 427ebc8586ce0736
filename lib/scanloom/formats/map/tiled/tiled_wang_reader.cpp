// A tileset's Wang sets: named colours, and for each tile the colour at its 4 sides and 4 corners.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"

namespace scanloom {
namespace {

constexpr int most_wang_colors = 255;
constexpr double most_probability = 1e9;

WangColor read_wang_color(const TiledNode& node) {
  return {node.text("name"),
          node.color("color").value_or(Rgba{255, 0, 0}),
          node.integer_or("tile", -1, -1, limits::tileset_tiles),
          node.number("probability", 0, most_probability).value_or(1),
          read_tiled_properties(node),
          node.others("name color tile probability properties propertytypes")};
}

/// A list between commas in XML, and an array in JSON. An empty place is -1.
std::vector<int64_t> tiled_number_list(const TiledNode& node, const char* key) {
  std::vector<int64_t> numbers;
  if (!node.is_xml()) {
    for (const JsonField& item : node.json()[key].items())
      numbers.push_back(item.integer(-1, most_wang_colors));
    return numbers;
  }
  const std::string text = node.text(key);
  for (const std::string_view word : split(text, ','))
    numbers.push_back(trim(word).empty() ? -1 : parse_integer(trim(word)).value_or(INT32_MAX));
  return numbers;
}

/// Before Tiled 1.5, XML had a hexadecimal digit for each place, with the top in the lowest.
std::vector<int64_t> read_wang_id(const TiledNode& node) {
  const std::string text = node.is_xml() ? node.text("wangid") : "";
  uint32_t digits = 0;
  if (!text.starts_with("0x") ||
      std::from_chars(text.data() + 2, text.data() + text.size(), digits, 16).ec != std::errc())
    return tiled_number_list(node, "wangid");
  std::vector<int64_t> places(8);
  for (size_t place = 0; place < places.size(); ++place) places[place] = digits >> 4 * place & 15;
  return places;
}

WangKind kind_by_places(const WangSet& set) {
  std::array<bool, 2> used{};
  for (const WangTile& tile : set.tiles) {
    for (size_t place = 0; place < tile.colors.size(); ++place)
      used.at(place % 2) |= tile.colors.at(place) != 0;
  }
  return used[0] == used[1] ? WangKind::mixed : used[0] ? WangKind::edge : WangKind::corner;
}

WangSet read_wang_set(const TiledNode& node) {
  WangSet set{node.text("name"), WangKind::mixed, node.integer_or("tile", -1, -1, limits::tileset_tiles)};
  const auto add_colors = [&](const char* key, std::string_view tag) {
    for (const TiledNode& color : node.children(key, tag)) set.colors.push_back(read_wang_color(color));
  };
  add_colors("colors", "wangcolor");
  // Before Tiled 1.5, edges and corners each had colours of their own.
  add_colors("edgecolors", "wangedgecolor");
  const int64_t before_corners =
      node.children("cornercolors", "wangcornercolor").empty() ? 0 : std::ssize(set.colors);
  add_colors("cornercolors", "wangcornercolor");
  limits::check(std::ssize(set.colors), most_wang_colors, "colours in a Wang set");
  for (const TiledNode& entry : node.children("wangtiles", "wangtile")) {
    WangTile& tile = set.tiles.emplace_back(WangTile{entry.integer("tileid", 0, limits::tileset_tiles - 1)});
    const std::vector<int64_t> places = read_wang_id(entry);
    for (size_t place = 0; place < tile.colors.size(); ++place) {
      const int64_t own = places.size() == tile.colors.size() ? places[place] : -1;
      const int64_t color = own + (own > 0 && place % 2 == 1 ? before_corners : 0);
      if (color < 0 || color > std::ssize(set.colors))
        throw entry.placed(Error(fmt::format("a wangid is 8 numbers from 0 to {}", set.colors.size())));
      tile.colors.at(place) = static_cast<uint8_t>(color);
    }
  }
  set.kind = node.has("type") ? static_cast<WangKind>(node.choice("type", tiled_names::wang_kinds()))
                              : kind_by_places(set);
  set.properties = read_tiled_properties(node);
  set.extras = node.others(
      "name type tile properties propertytypes colors edgecolors cornercolors wangtiles wangcolor "
      "wangedgecolor wangcornercolor wangtile");
  return set;
}

/// Each tile's `terrain` lists its corners by rows. Tiled opens them as this set.
WangSet wang_set_of_terrains(const TiledNode& tileset, const std::vector<TiledNode>& terrains) {
  constexpr std::array<size_t, 4> places{7, 1, 5, 3};
  constexpr std::array<Rgba, 6> colors{
      {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {255, 119, 0}, {0, 233, 255}, {255, 0, 216}}};
  WangSet set{"Terrains", WangKind::corner};
  limits::check(std::ssize(terrains), most_wang_colors, "colours in a Wang set");
  for (const TiledNode& terrain : terrains) {
    set.colors.push_back(read_wang_color(terrain));
    set.colors.back().color = colors.at((set.colors.size() - 1) % colors.size());
  }
  for (const TiledNode& node : tileset.children("tiles", "tile")) {
    if (!node.has("terrain")) continue;
    const std::vector<int64_t> corners = tiled_number_list(node, "terrain");
    if (corners.size() != places.size() || std::ranges::max(corners) >= std::ssize(terrains) ||
        std::ranges::min(corners) < -1)
      throw node.placed(Error(fmt::format("a tile's terrain is 4 numbers below {}", terrains.size())));
    WangTile& tile = set.tiles.emplace_back(WangTile{read_tiled_tile_id(node)});
    for (size_t i = 0; i < places.size(); ++i)
      tile.colors.at(places.at(i)) = static_cast<uint8_t>(corners[i] + 1);
  }
  return set;
}

}  // namespace

std::vector<WangSet> read_tiled_wang_sets(const TiledNode& tileset) {
  std::vector<WangSet> sets;
  const std::vector<TiledNode> terrains =
      tileset.wrapped_children(tileset.is_xml() ? "terraintypes" : "terrains", "terrain");
  if (!terrains.empty()) sets.push_back(wang_set_of_terrains(tileset, terrains));
  for (const TiledNode& node : tileset.wrapped_children("wangsets", "wangset"))
    sets.push_back(read_wang_set(node));
  return sets;
}

}  // namespace scanloom
