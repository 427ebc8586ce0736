#include "scanloom/ops/ldtk/auto_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/ldtk/rule_chance.hpp"
#include "scanloom/ops/ldtk/rule_patterns.hpp"

namespace scanloom {
namespace {

bool is_on_rule_grid(const LdtkRule& rule, Point cell) {
  const Point step = rule.modulo;
  if (step == Point{1, 1}) return true;
  const int x = rule.checker == LdtkRule::Checker::horizontal ? cell.x + cell.y / step.y % 2
                                                              : cell.x - rule.modulo_offset.x;
  const int y = rule.checker == LdtkRule::Checker::vertical ? cell.y + cell.x / step.x % 2
                                                            : cell.y - rule.modulo_offset.y;
  return x % step.x == 0 && y % step.y == 0;
}

bool applies_in_level(const LdtkRuleGroup& group, const LdtkLayerDef& def, const LdtkLayer& layer,
                      const LdtkLevel& level) {
  const auto field = def.biome_field ? level.biomes.find(*def.biome_field) : level.biomes.end();
  if (!group.active || group.biomes.empty() || field == level.biomes.end())
    return (group.active && !group.optional) || std::ranges::count(layer.optional_groups, group.uid) > 0;
  const auto has = [&](const std::string& biome) { return std::ranges::count(field->second, biome) > 0; };
  return group.needs_all_biomes ? std::ranges::all_of(group.biomes, has)
                                : std::ranges::any_of(group.biomes, has);
}

/// Runs one layer's rules in turn. A cell that a rule has locked takes nothing from the later ones.
class RuleRunner {
 public:
  RuleRunner(const LdtkLayerDef& def, const LdtkLayer& layer, const LdtkTileset& tileset, std::string opaque,
             RuleSource source, const Grid<uint8_t>& killed)
      : def_(def),
        layer_(layer),
        tileset_(tileset),
        opaque_(std::move(opaque)),
        source_(std::move(source)),
        open_({(layer.cells.w + 63) / 64, layer.cells.h}) {
    for (int y = 0; y < layer.cells.h; ++y) {
      for (int x = 0; x < layer.cells.w; ++x) {
        if (!killed.contains({x, y}) || killed[{x, y}] == 0) open_[{x / 64, y}] |= uint64_t{1} << x % 64;
      }
    }
  }

  void run(const LdtkRule& rule) {
    if (rule.choices.empty() || rule.chance <= 0) return;
    check_tile_ids(rule);
    std::vector<Mirror> mirrors;
    for (int flips = 0; flips < 4; ++flips) {
      if (((flips & 1) != 0 && !rule.flip_x) || ((flips & 2) != 0 && !rule.flip_y)) continue;
      Mirror& mirror = mirrors.emplace_back(Mirror{flips, tests_of_pattern(rule, flips), open_});
      source_.rule_out(mirror.tests, mirror.likely);
    }
    by_rule_.emplace_back();
    for (int y = 0; y < open_.height(); ++y) {
      for (int word = 0; word < open_.width(); ++word) {
        uint64_t left = 0;
        for (const Mirror& mirror : mirrors) left |= mirror.likely[{word, y}];
        for (; left != 0; left &= left - 1) {
          const int bit = std::countr_zero(left);
          if (try_cell(rule, mirrors, {64 * word + bit, y})) open_[{word, y}] &= ~(uint64_t{1} << bit);
        }
      }
    }
  }

  /// The last rule's lie lowest.
  [[nodiscard]] std::vector<LdtkTile> tiles() const {
    std::vector<LdtkTile> all;
    all.reserve(count_);
    for (size_t n = by_rule_.size(); n-- > 0;) all.insert(all.end(), by_rule_[n].begin(), by_rule_[n].end());
    return all;
  }

 private:
  /// The pattern with one pair of flips, and the open cells at which it may match.
  struct Mirror {
    int flips;
    std::vector<CellTest> tests;
    CellBits likely;
  };

  /// Returns whether the cell is locked now.
  bool try_cell(const LdtkRule& rule, const std::vector<Mirror>& mirrors, Point cell) {
    if (!is_on_rule_grid(rule, cell) || !is_lucky(rule, cell)) return false;
    bool locks = false;
    for (const Mirror& mirror : mirrors) {
      if (!source_.matches(mirror.tests, cell, rule)) continue;
      locks |= lay(rule, cell, mirror.flips);
      if (rule.break_on_match) return true;
    }
    return locks;
  }

  void check_tile_ids(const LdtkRule& rule) const {
    for (const std::vector<int>& ids : rule.choices) {
      for (const int id : ids) {
        if (id >= 0 && id < tileset_.cells().area()) continue;
        throw Error(fmt::format("rule {} names tile {}, and the tileset \"{}\" has {}", rule.uid, id,
                                tileset_.name, counted(tileset_.cells().area(), "tile")))
            .hint("choose the rule's tiles again in LDtk");
      }
    }
  }

  [[nodiscard]] bool is_lucky(const LdtkRule& rule, Point cell) const {
    if (rule.chance < 1 && ldtk_random(int64_t{layer_.seed} + rule.uid, cell, 100) >= rule.chance * 100)
      return false;
    return !rule.noise || ldtk_noise(int64_t{layer_.seed} + rule.noise->seed, cell.x * rule.noise->scale,
                                     cell.y * rule.noise->scale, rule.noise->octaves) >= 0;
  }

  /// Returns whether the tiles hide what later rules would put under them.
  bool lay(const LdtkRule& rule, Point cell, int flips) {
    const int64_t seed = int64_t{layer_.seed} + rule.uid;
    const std::vector<int>& ids =
        rule.choices[ldtk_random(seed + flips, cell, static_cast<int>(rule.choices.size()))];
    const auto jitter = [&](int64_t own_seed, int least, int most) {
      return least + ldtk_random(own_seed, cell, most - least + 1);
    };
    const Point shift = rule.shift + Point{jitter(seed + flips, rule.least_jitter.x, rule.most_jitter.x),
                                           jitter(seed + 1, rule.least_jitter.y, rule.most_jitter.y)};
    Rect stamp;
    for (const int id : ids) stamp = unite(stamp, Rect::at(tileset_.cell_of(id), {1, 1}));
    bool opaque = false;
    for (const int id : ids) {
      const Point part = tileset_.cell_of(id);
      const Point moved = shift + (rule.stamp ? place_in_stamp(rule, stamp, part) : Point{});
      const Point at{cell.x * def_.grid + ((flips & 1) != 0 ? -moved.x : moved.x),
                     cell.y * def_.grid + ((flips & 2) != 0 ? -moved.y : moved.y)};
      by_rule_.back().push_back(
          {at, tileset_.source_of(part), id, flips, rule.alpha, rule.uid, cell.x + cell.y * layer_.cells.w});
      opaque |= opaque_[id] == '1';
    }
    limits::check(count_ += std::ssize(ids), limits::rule_tiles, "tiles on a layer");
    return opaque && rule.alpha >= 1 && rule.shift == Point{} && rule.least_jitter == Point{} &&
           rule.most_jitter == Point{};
  }

  [[nodiscard]] Point place_in_stamp(const LdtkRule& rule, Rect stamp, Point part) const {
    const auto pixels = [&](int from_first, int length, double pivot, double tile_pivot) {
      constexpr double most = limits::coordinate;
      return static_cast<int>(
          std::clamp((from_first - pivot * (length - 1) + tile_pivot) * def_.grid, -most, most));
    };
    return {pixels(part.x - stamp.x, stamp.w, rule.pivot.x, def_.tile_pivot.x),
            pixels(part.y - stamp.y, stamp.h, rule.pivot.y, def_.tile_pivot.y)};
  }

  const LdtkLayerDef& def_;
  const LdtkLayer& layer_;
  const LdtkTileset& tileset_;
  std::string opaque_;
  RuleSource source_;
  /// The cells that are not locked.
  CellBits open_;
  std::vector<std::vector<LdtkTile>> by_rule_;
  int64_t count_ = 0;
};

const LdtkLayer* layer_with_uid(const LdtkProject& project, const LdtkLevel& level, std::optional<int> uid) {
  const auto found = std::ranges::find_if(
      level.layers, [&](const LdtkLayer& layer) { return project.layers[layer.def].uid == uid; });
  return found != level.layers.end() ? &*found : nullptr;
}

/// The cells that hold a hand-placed tile.
Grid<uint8_t> painted_cells(const LdtkProject& project, const LdtkLayer* layer) {
  if (layer == nullptr) return {};
  Grid<uint8_t> painted(layer->cells);
  const int grid = project.layers[layer->def].grid;
  for (const LdtkTile& tile : layer->grid_tiles) {
    const Point cell{floor_div(tile.at.x, grid), floor_div(tile.at.y, grid)};
    if (painted.contains(cell)) painted[cell] = 1;
  }
  return painted;
}

std::vector<LdtkTile> tiles_by_rules(const LdtkProject& project, const LdtkLevel& level,
                                     const LdtkLayer& layer, const OpaqueTiles& opaque_tiles) {
  const LdtkLayerDef& def = project.layers[layer.def];
  const LdtkLayer* const source = def.kind == LdtkLayerKind::int_grid ? &layer
                                  : def.kind == LdtkLayerKind::auto_layer
                                      ? layer_with_uid(project, level, def.source)
                                      : nullptr;
  if (source == nullptr || !layer.tileset || def.rule_groups.empty()) return {};
  limits::check(int64_t{std::max(layer.cells.w, layer.cells.h)} * def.grid, limits::coordinate,
                "pixels from the level's origin");
  const LdtkTileset& tileset = project.tileset(*layer.tileset);
  RuleRunner runner(def, layer, tileset, opaque_tiles(tileset),
                    {source->values, project.layers[source->def].values},
                    painted_cells(project, layer_with_uid(project, level, def.killed_by)));
  for (const LdtkRuleGroup& group : def.rule_groups) {
    if (!applies_in_level(group, def, layer, level)) continue;
    for (const LdtkRule& rule : group.rules) runner.run(rule);
  }
  return runner.tiles();
}

void warn_of_unknown_value(const LdtkLayer& layer, const LdtkLayerDef& def, const std::string& place,
                           Diagnostics& warnings) {
  int checked = 0;
  for (int at = 0; const int value : layer.values.cells()) {
    if (value != 0 && value != checked && std::ranges::count(def.values, value, &CellValue::value) == 0) {
      return warnings.warn(fmt::format("{}, {}: the layer defines no value {}, and LDtk will erase it", place,
                                       cell_name({at % layer.cells.w, at / layer.cells.w}), value));
    }
    checked = value;
    ++at;
  }
}

}  // namespace

void run_ldtk_rules(const LdtkProject& project, LdtkLevel& level, const OpaqueTiles& opaque_tiles,
                    Diagnostics& warnings) {
  for (LdtkLayer& layer : level.layers) {
    const std::string place = level_place(level, project.layers[layer.def]);
    warn_of_unknown_value(layer, project.layers[layer.def], place, warnings);
    layer.auto_tiles = at_place(place, [&] { return tiles_by_rules(project, level, layer, opaque_tiles); });
  }
}

}  // namespace scanloom
