#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/common_options.hpp"
#include "scanloom/commands/level/ldtk_ground.hpp"
#include "scanloom/commands/level/level_assets.hpp"
#include "scanloom/formats/map/level_json.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/load/maps.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {
namespace {

Json goal_json(const GoalResult& goal) {
  Json json = Json::object({{"cell", to_json(goal.cell)},
                            {"reachable", goal.path.has_value()},
                            {"cost", goal.path ? Json(goal.path->cost) : Json()},
                            {"steps", goal.path ? Json(goal.path->steps) : Json()}});
  if (!goal.type.empty()) json.add("type", goal.type);
  return json;
}

/// `goals` are one cell, or the objects of one type.
void report_goals(Report& report, const std::string& path, Point start, std::span<const GoalResult> goals) {
  const GoalResult& first = goals.front();
  const std::string name =
      first.type.empty() ? fmt::format("goal {},{}", first.cell.x, first.cell.y)
                         : fmt::format("{} of type {}", counted(std::ssize(goals), "object"), first.type);
  std::vector<std::string> cut_off;
  std::string_view obstacle;
  LevelPath dearest;
  for (const GoalResult& goal : goals) {
    if (goal.path && goal.path->cost >= dearest.cost) dearest = *goal.path;
    if (!goal.path && cut_off.empty()) obstacle = goal.obstacle;
    if (!goal.path) cut_off.push_back(fmt::format("[{}, {}]", goal.cell.x, goal.cell.y));
  }
  if (cut_off.empty()) {
    report.text += fmt::format("{}: {}{} costs {} in {}\n", path, goals.size() > 1 ? "the farthest of " : "",
                               name, dearest.cost, counted(dearest.steps, "step"));
    return;
  }
  const std::string which = first.type.empty()
                                ? name + " is"
                                : fmt::format("of {}, {} at {} {}", name, cut_off.size(), listed(cut_off, 5),
                                              cut_off.size() == 1 ? "is" : "are");
  report.failures.push_back(
      fmt::format("{}: {} unreachable from the start {},{}: {}", path, which, start.x, start.y, obstacle));
}

void report_level(Report& report, const std::string& path, const std::string& map_path, const Level& level,
                  const LevelLayout& layout) {
  Json goals = Json::array();
  for (const GoalResult& goal : layout.goals) goals.push(goal_json(goal));
  for (std::span<const GoalResult> left = layout.goals; !left.empty();) {
    const auto other = std::find_if(left.begin() + 1, left.end(), [&](const GoalResult& goal) {
      return goal.type.empty() || goal.type != left.front().type;
    });
    report_goals(report, path, *layout.start, {left.begin(), other});
    left = {other, left.end()};
  }
  Json entry = Json::object({{"name", path},
                             {"map", map_path},
                             {"size", to_json(layout.ground.size())},
                             {"seed", level.seed},
                             {"start", layout.start ? to_json(*layout.start) : Json()}});
  entry.add("goals", std::move(goals));
  report.json.add("levels", Json::array());
  report.json.find("levels")->push(std::move(entry));
}

class LevelJob : public Job {
 public:
  void declare(Options& options) override {
    options.integer("seed", seed_, 0, INT_MAX, "Takes the place of the script's seed");
    options.add_choice("to", {"tmx", "tmj", "ldtk"}, "The format when -o is a folder (default tmx)",
                       [this](size_t index) { extension_ = extensions.at(index); });
    declare_layer_data(options, writing_);
    declare_embed_tilesets(options, embed_tilesets_);
    options.choice("object-position", object_position_, {"tile", "anchor"},
                   "Put an object's x and y where Phaser too wants its tile (default), or on its anchor");
    declare_compression(options, compression_);
  }

  Plan plan(Context& context) override {
    if (names_a_file(output)) {
      const std::string named = file_extension(output);
      if (std::ranges::count(extensions, named) == 0)
        throw Error::usage(fmt::format("-o: a map cannot be written as {}", named))
            .hint("name a .tmx or .tmj file, or an .ldtk");
      if (!extension_.empty() && extension_ != named) throw Error::usage("--to disagrees with -o " + output);
    }
    const std::vector<Input> levels = context.files.expand(inputs, extensions_of({AssetKind::level}));
    check_one_input_for_file(context.files, output, levels);
    return plan_each(levels, [this](Context& item, const Input& input) { make_map(item, input); });
  }

 private:
  static constexpr std::array<std::string_view, 3> extensions{".tmx", ".tmj", ".ldtk"};

  void make_map(Context& context, const Input& input) const {
    const std::string map_path =
        names_a_file(output)
            ? output
            : output_base(output, input).append(extension_.empty() ? extensions.front() : extension_);
    const Level level = decode_level(load_document(context.loader, input.path, AssetKind::level), seed_);
    const bool as_ldtk = file_extension(map_path) == ".ldtk";
    if (as_ldtk && !level.ldtk)
      throw Error(R"(only a script that has "ldtk" can be written as an LDtk project)")
          .hint("name a .tmx or .tmj file");
    PictureSaver pictures(context.loader, map_path + ".", compression_);
    const LevelAssets assets =
        prepare_level_assets(context.loader, level, input.path, map_path, as_ldtk ? nullptr : &pictures);
    LevelLayout layout = lay_out_level(level, assets);
    Report report;
    report_level(report, input.path, map_path, level, layout);
    Diagnostics warnings;
    const auto tells_of_walls = [](const LegendEntry& entry) {
      return entry.traits.solid || (entry.object && entry.object->solid);
    };
    if (!layout.goals.empty() && !assets.ground->holds_traits() &&
        std::ranges::none_of(level.legend, tells_of_walls))
      warnings.warn(
          R"(nothing in the legend is solid, so paths lead through walls; give those "solid": true)");
    if (as_ldtk) {
      dynamic_cast<const RuledGround&>(*assets.ground).save_project(layout, warnings);
    } else {
      TileMap map = level_map(level, assets, std::move(layout), object_position_, warnings);
      check_used_tiles(map);
      for (const MapTileset& used : map.tilesets)
        warn_of_tile_faults(used.tileset, input.path, context.diagnostics);
      if (embed_tilesets_) embed_tilesets(context.files, map, map_path);
      pictures.save_unsaved(map, map_path);
      save_map(context.files, map_path, map, writing_);
    }
    context.diagnostics.add_for_file(input.path, warnings);
    context.report = std::move(report);
  }

  std::optional<int> seed_;
  std::string_view extension_;
  MapWriteOptions writing_;
  bool embed_tilesets_ = false;
  ObjectPosition object_position_ = ObjectPosition::tile;
  Compression compression_ = Compression::fast;
};

}  // namespace

Command level_command() {
  return {.name = "level",
          .summary = "Build a Tiled map from a level script, and check that its goals can be reached",
          .example = R"(scanloom level island.json -o maps/island.tmx
scanloom level levels -o maps

A level, on the terrain that `scanloom transitions water.png sand.png -o terrain` made:
{ "terrain": "terrain/terrain.json",
  "legend": { "~": { "terrain": "water", "solid": true }, ".": "sand" },
  "rows": [ "~~~~", "~..~", "~~~~" ],
  "start": [1, 1], "goals": [[2, 1]] }

A cave on the Wang set of a Tiled tileset:
{ "terrain": "cave.tsx", "legend": { "#": "rock", ".": "air" },
  "generate": { "method": "caves", "size": [64, 48], "wall": "#", "floor": ".", "start": true },
  "scatter": [ { "type": "coin", "count": 20, "spacing": 4 } ], "goals": ["coin"] })",
          .inputs_name = "LEVEL...",
          .inputs_help = "Level scripts in JSON",
          .output_help = "A .tmx, .tmj or .ldtk file, or a folder",
          .make = [] { return std::make_unique<LevelJob>(); }};
}

}  // namespace scanloom
