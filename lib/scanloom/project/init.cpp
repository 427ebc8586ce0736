#include "scanloom/project/init.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/jobs/runner.hpp"
#include "scanloom/load/identify.hpp"
#include "scanloom/load/images.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {
namespace {

struct Recipe {
  std::string_view tool;
  /// The folder of its outputs, under `$out`.
  std::string_view folder;
};

/// What to try on a kind of file, best first.
std::vector<Recipe> recipes_for(const std::string& extension) {
  constexpr Recipe image{"convert", "images"};
  if (extension == ".pcx") return {{"pcx2spr", "sprites"}, image};
  if (extension == ".aseprite") return {{"atlas", "atlases"}, image};
  if (extensions_of({AssetKind::map, AssetKind::scene})(extension)) return {{"render", "shots"}};
  return is_image_extension(extension) ? std::vector{image} : std::vector<Recipe>{};
}

/// The files of one kind in one folder.
struct ArtGroup {
  /// From the project file.
  std::string folder;
  std::string extension;
  std::vector<std::string> paths = {};
  /// Where its outputs go under a recipe's folder.
  std::string mirror = {};
  /// Those of the files in the folder, so that a glob finds them.
  std::set<std::string> extensions = {};
  /// A glob would also find files that are skipped.
  bool mixed = false;
};

/// Of JSON files, only scenes and maps are drawn. One that cannot be read is tried, and so reported.
bool is_other_json(Files& files, const std::string& path) {
  try {
    const AssetKind kind = identify(files.read(path), path).kind;
    return kind != AssetKind::scene && kind != AssetKind::map;
  } catch (const Error&) {
    return false;
  }
}

class InitJob : public Job {
 public:
  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    art_ = inputs.empty() ? "." : inputs[0];
    file_ = project_file_at(Disk(), output);
    if (context.files.is_file(file_))
      throw Error("this file exists already").in(file_).hint("remove it, or name another with -o");
    if (!context.files.is_folder(art_)) throw Error("there is no such folder").in(art_);
    return {{{art_, [this](Context& item) { write_project(item); }}}};
  }

 private:
  void write_project(Context& context) const {
    Json steps = Json::array();
    std::vector<std::string> skipped;
    const std::vector<ArtGroup> groups = find_groups(context.files, skipped);
    std::vector<Json::Array> found(groups.size());
    std::vector<Diagnostics> warnings(groups.size());
    context.workers.for_each(groups.size(), [&](size_t group) {
      add_steps(groups[group], context.workers, found[group], warnings[group]);
    });
    for (size_t group = 0; group < groups.size(); ++group) {
      for (Json& step : found[group]) steps.push(std::move(step));
      context.diagnostics.add(warnings[group]);
    }
    if (steps.get_if<Json::Array>()->empty())
      throw Error("the folder holds no image, map or scene that can be built");
    context.files.write(
        file_, as_bytes(Json::object({{"out", "build"}, {"golden", "golden"}, {"steps", steps}}).dump()));
    context.report.json.add("skipped", Json::array_of(skipped));
    context.report.text = describe_skipped(skipped) + "wrote " + file_ +
                          "; `scanloom build` builds it, and `scanloom check --update` stores its goldens\n";
  }

  static std::string describe_skipped(const std::vector<std::string>& paths) {
    std::map<std::string, std::vector<std::string>> by_extension;
    for (const std::string& path : paths) by_extension[file_extension(path)].push_back(path);
    std::string text;
    for (const auto& [extension, alike] : by_extension) {
      const AssetKind kind = kind_by_name(alike[0]);
      text += fmt::format("skipped {}: {}\n", listed(alike, 3),
                          kind == AssetKind::palette       ? "a palette is for a step of your own to name"
                          : kind == AssetKind::map_tileset ? "a tileset is drawn with its maps"
                          : extension == ".ldtkl"          ? "a level is drawn with its project"
                          : extension == ".json"           ? "neither a scene nor a map"
                                                           : "not a kind of file that Scanloom builds");
    }
    return text;
  }

  std::vector<ArtGroup> find_groups(Files& files, std::vector<std::string>& skipped) const {
    std::map<std::pair<std::string, std::string>, ArtGroup> by_place;
    for (const Input& input : files.list(art_)) {
      const std::string path = files.reference(file_, input.path);
      const std::string extension = file_extension(path) == ".ase" ? ".aseprite" : file_extension(path);
      if (is_under(path, "build") || is_under(path, "golden") ||
          ("/" + input.name).find("/node_modules/") != std::string::npos)
        continue;
      ArtGroup& group = by_place[{parent_folder(path), extension}];
      if (recipes_for(extension).empty() || (extension == ".json" && is_other_json(files, input.path))) {
        skipped.push_back(path);
        group.mixed = true;
        continue;
      }
      // A glob would find the project file too.
      group.mixed |= extension == file_extension(file_) && parent_folder(path).empty();
      group.extensions.insert(file_extension(path));
      group.paths.push_back(path);
      group.folder = parent_folder(path);
      group.extension = extension;
      group.mirror = parent_folder(input.name);
    }
    std::vector<ArtGroup> groups;
    std::map<std::string, std::string> kind_of_series;
    for (auto& placed : by_place) {
      if (placed.second.paths.empty()) continue;
      ArtGroup& group = groups.emplace_back(std::move(placed.second));
      // hero.png and hero.gif would write outputs of one name, so the later kind gets a folder of its own.
      const auto clashes = [&](const std::string& path) {
        return kind_of_series.try_emplace(series_name(without_extension(path)), group.extension)
                   .first->second != group.extension;
      };
      if (std::ranges::count_if(group.paths, clashes) > 0)
        group.mirror = join_path(group.mirror, group.extension.substr(1));
    }
    return groups;
  }

  void add_steps(const ArtGroup& group, Workers& workers, Json::Array& steps, Diagnostics& warnings) const {
    std::vector<std::string> left = group.paths;
    std::map<std::string, std::string> faults;
    for (const Recipe& recipe : recipes_for(group.extension)) {
      if (left.empty()) return;
      faults = try_step(workers, make_step(recipe, group, left), recipe.tool == "atlas");
      const auto failed = [&](const std::string& path) {
        return faults.contains(path) || faults.contains("");
      };
      const std::span good(std::stable_partition(left.begin(), left.end(), failed), left.end());
      if (good.size() == group.paths.size() && !group.mixed) {
        std::vector<std::string> globs;
        for (const std::string& extension : group.extensions)
          globs.push_back(join_path(group.folder, "*" + extension));
        steps.push_back(make_step(recipe, group, globs));
      } else if (!good.empty()) {
        steps.push_back(make_step(recipe, group, {good.begin(), good.end()}));
      }
      left.resize(left.size() - good.size());
    }
    for (const auto& fault : faults) warnings.warn(fault.second + " (left out of the project)");
  }

  static Json make_step(const Recipe& recipe, const ArtGroup& group, const std::vector<std::string>& paths) {
    const std::string folder = join_path(join_path("$out", recipe.folder), group.mirror) + "/";
    Json step = Json::object({{"tool", recipe.tool},
                              {"inputs", Json::array_of(paths)},
                              {"output", recipe.tool == "atlas" ? folder + "sheet.png" : folder}});
    if (recipe.tool == "convert") step.add("to", "png");
    if (group.extension == ".ldtk") step.add("show-shapes", true);
    if (recipe.tool == "atlas") {
      step.add("anchor", "none");
      step.add("full-names", true);
    }
    step.add("golden", true);
    return step;
  }

  /// The error of each input that the step cannot take; under an empty name, an error of the whole step.
  [[nodiscard]] std::map<std::string, std::string> try_step(Workers& workers, const Json& step,
                                                            bool gathers) const {
    Project project(parent_folder(file_));
    parse_project(as_bytes(Json::object({{"steps", Json::array({step})}}).dump()), project);
    Workspace workspace(project.disk, project.out);
    std::map<std::string, std::string> faults;
    for (const ItemOutcome& item :
         run_job(*project.steps[0].job, workspace, workers, {.trial = true}).items) {
      if (item.errors.empty()) continue;
      // An atlas has one item for all its inputs.
      const std::string& file = item.errors[0].file();

      faults[!gathers ? item.name : is_under(file, project.out) ? "" : file] = item.errors[0].what();
    }
    return faults;
  }

  std::string art_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Job> make_init_job() {
  return std::make_unique<InitJob>();
}

}  // namespace scanloom
