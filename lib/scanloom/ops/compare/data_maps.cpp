#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <functional>
#include <set>
#include <unordered_map>
#include <utility>

#include "scanloom/base/text.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/compare/data.hpp"

namespace scanloom {
namespace {

/// Pairs each item with the first unpaired one of the same key on the other side. An empty key pairs nothing.
template <typename Item>
void pair_by(std::vector<const Item*>& before, std::vector<const Item*>& after,
             const std::function<std::string(const Item&, bool old)>& key_of,
             const std::function<void(const Item&, const Item&)>& visit) {
  std::unordered_map<std::string, std::deque<const Item**>> waiting;
  for (const Item*& item : before) waiting[key_of(*item, true)].push_back(&item);
  waiting.erase("");
  for (const Item*& item : after) {
    const auto found = waiting.find(key_of(*item, false));
    if (found == waiting.end() || found->second.empty()) continue;
    visit(*std::exchange(*found->second.front(), nullptr), *std::exchange(item, nullptr));
    found->second.pop_front();
  }
  std::erase(before, nullptr);
  std::erase(after, nullptr);
}

template <typename Item>
std::vector<const Item*> pointers_to(const std::vector<Item>& items) {
  std::vector<const Item*> pointers;
  pointers.reserve(items.size());
  for (const Item& item : items) pointers.push_back(&item);
  return pointers;
}

/// Pairs the items by name, and tells of the rest, which were added or removed.
template <typename Item>
void compare_named(std::vector<const Item*> before, std::vector<const Item*> after,
                   const std::function<std::string(const Item&)>& name_of, Findings& findings,
                   const std::function<void(const Item&, const Item&)>& visit) {
  pair_by<Item>(
      before, after, [&](const Item& item, bool /*old*/) { return name_of(item); }, visit);
  for (const Item* item : after) findings.add("added", name_of(*item) + " was added");
  for (const Item* item : before) findings.add("removed", name_of(*item) + " was removed");
}

Json real_pair(RealPoint p) {
  const auto number = [](double value) {
    return value == std::floor(value) ? Json(static_cast<int64_t>(value)) : Json(value);
  };
  return Json::array({number(p.x), number(p.y)});
}

Json tile_facts(const Tile& tile) {
  Json animation = Json::array();
  for (const TileFrame& frame : tile.animation)
    animation.push(Json::object({{"tile", frame.tile}, {"duration", frame.duration}}));
  return Json::object({{"type", tile.type},
                       {"image", tile.image.path},
                       {"area", to_json(tile.area)},
                       {"animation", animation},
                       {"properties", to_json(tile.properties)}});
}

Json tileset_facts(const Tileset& tileset) {
  return Json::object({{"name", tileset.name},
                       {"tile size", to_json(tileset.tile)},
                       {"image", tileset.image.path},
                       {"image size", to_json(tileset.image.size)},
                       {"margin", tileset.margin},
                       {"spacing", tileset.spacing},
                       {"offset", to_json(tileset.offset)},
                       {"properties", to_json(tileset.properties)}});
}

Json layer_facts(const Layer& layer) {
  constexpr std::array<std::string_view, 4> kinds{"tiles", "objects", "image", "group"};
  return Json::object({{"kind", kinds.at(static_cast<size_t>(layer.kind))},
                       {"visible", layer.visible},
                       {"opacity", layer.opacity},
                       {"tint", to_json(layer.tint)},
                       {"offset", real_pair(layer.offset)},
                       {"image", layer.image.path},
                       {"properties", to_json(layer.properties)}});
}

Json map_facts(const TileMap& map) {
  constexpr std::array<std::string_view, 5> kinds{"square", "diamond", "staggered", "slide", "hexagonal"};
  return Json::object({{"projection", kinds.at(static_cast<size_t>(map.projection.kind))},
                       {"size", to_json(map.size)},
                       {"tile size", to_json(map.projection.tile)},
                       {"properties", to_json(map.properties)}});
}

std::string tileset_title(const MapTileset& used) {
  return used.source.empty() ? used.tileset.name : used.source;
}

/// A tile as its tileset knows it, which stays when the tileset gets another first id.
struct KnownTile {
  std::string title = "empty";
  std::string type = {};
  Json properties = Json::object();
  std::string flips = {};

  static KnownTile of(const TileMap& map, Gid gid) {
    if ((gid & gid_id_mask) == 0) return {};
    const MapTile found = tile_of(map, gid);
    if (found.owner == nullptr) return {fmt::format("id {}", gid)};
    KnownTile known{fmt::format("tile {} of {}", found.id, tileset_title(*found.owner))};
    for (const auto& [flag, word] : {std::pair{gid_flip_x, " flipped in x"},
                                     {gid_flip_y, " flipped in y"},
                                     {gid_transpose, " transposed"},
                                     {gid_turn_120, " turned"}})
      known.flips += (gid & flag) != 0 ? word : "";
    if (const Tile* tile = found.owner->tileset.find(found.id)) {
      known.type = tile->type;
      known.properties = to_json(tile->properties);
    }
    return known;
  }

  [[nodiscard]] std::string full_name() const { return title + flips; }
  [[nodiscard]] std::string short_name() const { return (type.empty() ? title : type) + flips; }
};

/// What is said after the name of a cell that went from one tile to the other; empty when they are the same.
std::string tile_change(const KnownTile& before, const KnownTile& after) {
  if (before.full_name() == after.full_name() && before.type == after.type) return "";
  if (before.short_name() != after.short_name())
    return fmt::format(" was {} and is {}", before.short_name(), after.short_name());
  Findings properties;
  compare_json(before.properties, after.properties, properties);
  if (!properties.empty()) return fmt::format(", {}: {}", after.short_name(), join(properties.lines(), "; "));
  return fmt::format(" was {} and is {}", before.full_name(), after.full_name());
}

std::string object_title(const MapObject& object) {
  if (!object.name.empty()) return "object " + object.name;
  return fmt::format("object {}{}", object.id, object.type.empty() ? "" : " (" + object.type + ")");
}

class MapComparer {
 public:
  MapComparer(const TileMap& before, const TileMap& after, Findings& findings)
      : before_(before), after_(after), findings_(findings) {}

  void run() {
    compare_json(map_facts(before_), map_facts(after_), findings_, "the map's ");
    const auto layers_of = [](const TileMap& map) {
      std::vector<const Layer*> layers;
      for_each_layer(map.layers, [&](const Layer& layer) { layers.push_back(&layer); });
      return layers;
    };
    compare_named<Layer>(layers_of(before_), layers_of(after_), layer_title, findings_,
                         [&](const Layer& before, const Layer& after) { compare_layers(before, after); });
    compare_named<MapTileset>(
        pointers_to(before_.tilesets), pointers_to(after_.tilesets),
        [](const MapTileset& used) { return "tileset " + tileset_title(used); }, findings_,
        [&](const MapTileset& before, const MapTileset& after) {
          compare_tilesets(before.tileset, after.tileset, findings_);
        });
  }

 private:
  static std::string layer_title(const Layer& layer) { return "layer " + layer.name; }

  void compare_layers(const Layer& before, const Layer& after) {
    const std::string title = layer_title(after);
    compare_json(layer_facts(before), layer_facts(after), findings_, title + ": ");
    after.cells.for_each_block([&](Point corner, const Grid<Gid>& block) {
      compare_cells(before, after, Rect::at(corner, block.size()), false);
    });
    before.cells.for_each_block([&](Point corner, const Grid<Gid>& block) {
      compare_cells(before, after, Rect::at(corner, block.size()), true);
    });
    compare_objects(before, after);
  }

  /// The cells of `area` that are empty now if `emptied`, and else the others.
  void compare_cells(const Layer& before, const Layer& after, Rect area, bool emptied) {
    const std::string title = layer_title(after);
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int x = area.x; x < area.right(); ++x) {
        const Gid now = after.cells.at({x, y});
        if ((now == 0) != emptied) continue;
        const std::string& change = change_between(before.cells.at({x, y}), now);
        if (!change.empty() && !findings_.skips(title))
          findings_.add(title, fmt::format("{} of {}{}", cell_name({x, y}), title, change));
      }
    }
  }

  const std::string& change_between(Gid before, Gid after) {
    const auto [entry, is_new] = changes_.try_emplace(uint64_t{before} << 32 | after);
    if (is_new) entry->second = tile_change(KnownTile::of(before_, before), KnownTile::of(after_, after));
    return entry->second;
  }

  /// All but its id and its position.
  [[nodiscard]] Json object_facts(const MapObject& object, bool old) const {
    return Json::object({{"name", object.name},
                         {"type", object.type},
                         {"tile", KnownTile::of(old ? before_ : after_, object.gid).full_name()},
                         {"size", real_pair(object.size.value_or(RealPoint{}))},
                         {"rotation", object.rotation.value_or(0)},
                         {"visible", object.visible.value_or(true)},
                         {"properties", to_json(object.properties)}});
  }

  /// Ids shift whenever a level gains an object, so they are the last resort for telling which is which.
  void compare_objects(const Layer& old_layer, const Layer& new_layer) {
    std::vector<const MapObject*> before = pointers_to(old_layer.objects);
    std::vector<const MapObject*> after = pointers_to(new_layer.objects);
    const auto visit = [&](const MapObject& from, const MapObject& to) {
      if (const RealPoint by = to.at - from.at; by != RealPoint{})
        findings_.add("moved",
                      fmt::format("{} moved by ({},{}){}", object_title(to), by.x, by.y,
                                  to.name.empty() ? fmt::format(" to ({},{})", to.at.x, to.at.y) : ""));
      compare_json(object_facts(from, true), object_facts(to, false), findings_, object_title(to) + ": ");
    };
    const auto look = [&](const MapObject& object, bool old) {
      return object_facts(object, old).dump_line();
    };
    const auto place = [](const MapObject& object, bool /*old*/) {
      return fmt::format("({},{})", object.at.x, object.at.y);
    };
    pair_by<MapObject>(
        before, after,
        [&](const MapObject& object, bool old) { return look(object, old) + place(object, old); },
        [](const MapObject& /*from*/, const MapObject& /*to*/) {});
    pair_by<MapObject>(
        before, after, [](const MapObject& object, bool /*old*/) { return object.name; }, visit);
    pair_by<MapObject>(before, after, place, visit);
    pair_by<MapObject>(before, after, look, visit);
    pair_by<MapObject>(
        before, after, [](const MapObject& object, bool /*old*/) { return object_title(object); }, visit);
    for (const auto& [objects, what] : {std::pair{&after, "added to"}, {&before, "removed from"}}) {
      for (const MapObject* object : *objects)
        findings_.add(what, fmt::format("{} at {} was {} {}", object_title(*object), place(*object, false),
                                        what, layer_title(new_layer)));
    }
  }

  const TileMap& before_;
  const TileMap& after_;
  Findings& findings_;
  /// By the two ids.
  std::unordered_map<uint64_t, std::string> changes_;
};

}  // namespace

void compare_tilesets(const Tileset& expected, const Tileset& actual, Findings& findings) {
  compare_json(tileset_facts(expected), tileset_facts(actual), findings,
               fmt::format("tileset {}: ", actual.name));
  std::set<int> ids;
  for (const Tileset* tileset : {&expected, &actual}) {
    for (const Tile& tile : tileset->tiles) ids.insert(tile.id);
  }
  for (const int id : ids) {
    const Tile before = expected.find(id) != nullptr ? *expected.find(id) : Tile{};
    const Tile after = actual.find(id) != nullptr ? *actual.find(id) : Tile{};
    const std::string type = after.type.empty() ? "" : " (" + after.type + ")";
    compare_json(tile_facts(before), tile_facts(after), findings,
                 fmt::format("tile {}{} of tileset {}: ", id, type, actual.name));
  }
}

void compare_maps(const TileMap& expected, const TileMap& actual, Findings& findings) {
  MapComparer(expected, actual, findings).run();
}

}  // namespace scanloom
