#include "scanloom/ops/ldtk/auto_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/ops/ldtk/rule_chance.hpp"

namespace scanloom {
namespace {

/// In a pattern: any value but 0. Below it, 1000 times one more than a group's uid stands for the group.
constexpr int any_value = 1000001;
constexpr int group_step = 1000;
constexpr int no_group = -1;

/// What one cell of a pattern asks.
struct CellTest {
  Point offset;
  bool of_group = false;
  int wanted = 0;
  bool equal = true;

  [[nodiscard]] bool passes(int value, int group) const {
    return ((of_group ? group : value) == wanted) == equal;
  }
};

/// Those that ask for one value come first, as they fail soonest.
std::vector<CellTest> tests_of_pattern(const LdtkRule& rule, int flips) {
  std::vector<CellTest> tests;
  for (int at = 0; at < std::ssize(rule.pattern); ++at) {
    const int code = std::abs(rule.pattern[at]);
    if (code == 0) continue;
    const Point offset{at % rule.size - rule.size / 2, at / rule.size - rule.size / 2};
    CellTest test{{(flips & 1) != 0 ? -offset.x : offset.x, (flips & 2) != 0 ? -offset.y : offset.y},
                  false,
                  code,
                  rule.pattern[at] > 0};
    if (code == any_value) {
      test = {test.offset, false, 0, !test.equal};
    } else if (code >= group_step) {
      test = {test.offset, true, code / group_step - 1, test.equal};
    }
    tests.push_back(test);
  }
  std::ranges::stable_sort(
      tests, {}, [](const CellTest& test) { return std::pair(!test.equal, test.offset != Point{}); });
  return tests;
}

/// An IntGrid as patterns see it.
class RuleSource {
 public:
  RuleSource(const Grid<int>& values, const std::vector<CellValue>& kinds)
      : values_(values), groups_(values.size()) {
    for (const CellValue& kind : kinds) group_by_value_.try_emplace(kind.value, kind.group);
    std::ranges::transform(values.cells(), groups_.cells().begin(),
                           [&](int value) { return group_of(value); });
  }

  bool matches(const std::vector<CellTest>& tests, Point cell, const LdtkRule& rule) {
    for (const CellTest& test : tests) {
      const Point at = cell + test.offset;
      if (values_.contains(at) ? !test.passes(values_[at], groups_[at]) : !passes_outside(test, cell, rule))
        return false;
    }
    return true;
  }

 private:
  static constexpr int area_side = 10;

  [[nodiscard]] int group_of(int value) const {
    const auto found = group_by_value_.find(value);
    return found != group_by_value_.end() ? found->second : no_group;
  }

  /// The editor skips a rule unless each value that it needs is in one of the areas of 10 x 10 cells that
  /// hold the pattern's corners. That shows only where the value is found off the grid.
  bool passes_outside(const CellTest& test, Point cell, const LdtkRule& rule) {
    if (!rule.outside || !test.passes(*rule.outside, group_of(*rule.outside))) return false;
    if (!test.equal || (!test.of_group && test.wanted == 0)) return true;
    const int reach = rule.size / 2;
    return std::ranges::any_of(
        std::array<Point, 4>{{{-reach, -reach}, {reach, -reach}, {-reach, reach}, {reach, reach}}},
        [&](Point corner) {
          return area_has(test, {(cell.x + corner.x) / area_side, (cell.y + corner.y) / area_side});
        });
  }

  bool area_has(const CellTest& test, Point area) {
    const auto [known, is_new] =
        found_in_area_.try_emplace({test.of_group ? -1 - test.wanted : test.wanted, area.x, area.y}, false);
    for (int at = 0; is_new && at < area_side * area_side; ++at) {
      const Point cell{area.x * area_side + at % area_side, area.y * area_side + at / area_side};
      known->second |= values_.contains(cell) && test.passes(values_[cell], groups_[cell]);
    }
    return known->second;
  }

  const Grid<int>& values_;
  Grid<int> groups_;
  std::map<int, int> group_by_value_;
  std::map<std::array<int, 3>, bool> found_in_area_;
};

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
      : def_(def), layer_(layer), tileset_(tileset), opaque_(std::move(opaque)), source_(std::move(source)) {
    for (int y = 0; y < layer.cells.h; ++y) {
      for (int x = 0; x < layer.cells.w; ++x) {
        if (!killed.contains({x, y}) || killed[{x, y}] == 0) open_.push_back({x, y});
      }
    }
  }

  void run(const LdtkRule& rule) {
    if (rule.choices.empty() || rule.chance <= 0) return;
    check_tile_ids(rule);
    std::vector<std::pair<int, std::vector<CellTest>>> mirrors;
    for (int flips = 0; flips < 4; ++flips) {
      if (((flips & 1) == 0 || rule.flip_x) && ((flips & 2) == 0 || rule.flip_y))
        mirrors.emplace_back(flips, tests_of_pattern(rule, flips));
    }
    by_rule_.emplace_back();
    std::erase_if(open_, [&](Point cell) {
      if (!is_on_rule_grid(rule, cell)) return false;
      bool locks = false;
      for (const auto& mirror : mirrors) {
        if (!source_.matches(mirror.second, cell, rule)) continue;
        if (!is_lucky(rule, cell)) return false;
        locks |= lay(rule, cell, mirror.first);
        if (rule.break_on_match) return true;
      }
      return locks;
    });
  }

  /// The last rule's lie lowest.
  [[nodiscard]] std::vector<LdtkTile> tiles() const {
    std::vector<LdtkTile> all;
    all.reserve(count_);
    for (auto laid = by_rule_.rbegin(); laid != by_rule_.rend(); ++laid)
      all.insert(all.end(), laid->begin(), laid->end());
    return all;
  }

 private:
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
  /// The cells that are not locked, by rows.
  std::vector<Point> open_;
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
