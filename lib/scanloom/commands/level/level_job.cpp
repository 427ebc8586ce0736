#include <fmt/core.h>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/compression_option.hpp"
#include "scanloom/commands/level/level_assets.hpp"
#include "scanloom/formats/map/level_json.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

Json goal_json(const GoalResult& goal) {
  return Json::object({{"cell", to_json(goal.cell)},
                       {"reachable", goal.path.has_value()},
                       {"cost", goal.path ? Json(goal.path->cost) : Json()},
                       {"steps", goal.path ? Json(goal.path->steps) : Json()}});
}

void report_level(Report& report, const std::string& path, const std::string& map_path, const Level& level,
                  const BuiltLevel& built) {
  Json goals = Json::array();
  for (const GoalResult& goal : built.goals) {
    goals.push(goal_json(goal));
    const std::string name = fmt::format("{}: goal {},{}", path, goal.cell.x, goal.cell.y);
    if (goal.path) {
      report.text +=
          fmt::format("{} costs {} in {}\n", name, goal.path->cost, counted(goal.path->steps, "step"));
    } else {
      report.failures.push_back(fmt::format("{} is unreachable from the start {},{}: {}", name,
                                            level.start->x, level.start->y, goal.obstacle));
    }
  }
  report.json.add(
      "levels",
      Json::array({Json::object(
          {{"name", path}, {"map", map_path}, {"size", to_json(built.map.size)}, {"goals", goals}})}));
}

class LevelJob : public Job {
 public:
  void declare(Options& options) override { declare_compression(options, compression_); }

  Plan plan(Context& context) override {
    const std::string extension = file_extension(output);
    if (names_a_file(output) && extension != ".tmx" && extension != ".tmj") {
      throw Error::usage(fmt::format("-o: a map cannot be written as {}", extension))
          .hint("name a .tmx or .tmj file");
    }
    const std::vector<Input> levels =
        context.files.expand(inputs, [](std::string_view e) { return e == ".json"; });
    check_one_input_for_file(output, levels);
    return plan_each(levels, [this](Context& item, const Input& input) { make_map(item, input); });
  }

 private:
  void make_map(Context& context, const Input& input) const {
    const std::string map_path = names_a_file(output) ? output : output_base(output, input) + ".tmx";
    const Level level = context.loader.parse(
        input.path, [](const Bytes& bytes, Diagnostics&) { return parse_level(Json::parse(bytes)); });
    const BuiltLevel built =
        build_level(level, prepare_level_assets(context.loader, level, input.path, map_path, compression_));
    const TiledSyntax syntax = file_extension(map_path) == ".tmj" ? TiledSyntax::json : TiledSyntax::xml;
    context.files.write(map_path, as_bytes(write_tiled_map(built.map, syntax)));
    report_level(context.report, input.path, map_path, level, built);
  }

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
  "start": [1, 1], "goals": [[2, 1]] })",
          .inputs_name = "LEVEL...",
          .inputs_help = "Level scripts in JSON",
          .output_help = "A .tmx or .tmj file, or a folder for .tmx files",
          .make = [] { return std::make_unique<LevelJob>(); }};
}

}  // namespace scanloom
