#include "scanloom/project/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/jobs/compare_plan.hpp"
#include "scanloom/jobs/render_causes.hpp"
#include "scanloom/project/stale_outputs.hpp"

namespace scanloom {
namespace {

CompareOptions looser_of(CompareOptions a, const CompareOptions& b) {
  a.max_pixels = std::max(a.max_pixels, b.max_pixels);
  a.rules.tolerance = std::max(a.rules.tolerance, b.rules.tolerance);
  a.rules.colors_only |= b.rules.colors_only;
  a.rules.ignored.insert(a.rules.ignored.end(), b.rules.ignored.begin(), b.rules.ignored.end());
  return a;
}

std::vector<std::string> describe_causes(const std::vector<Cause>& causes) {
  constexpr size_t most_causes = 8;
  std::vector<std::string> lines;
  for (const Cause& cause : std::span(causes).first(std::min(causes.size(), most_causes))) {
    lines.push_back(fmt::format("{} at {}{}{}", counted(cause.pixels, "pixel"), cause.what,
                                cause.file.empty() ? "" : ", from ", cause.file));
  }
  if (causes.size() > most_causes) lines.push_back(fmt::format("and {} more", causes.size() - most_causes));
  return lines;
}

class GoldenCheck : public Job {
 public:
  GoldenCheck(const Project& project, const BuildResult& built, const CheckSettings& settings)
      : project_(project), built_(built), settings_(settings) {}

  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    return in_file(project_.file, [&] {
      check_project();
      for (size_t index = 0; index < project_.steps.size(); ++index) {
        if (project_.steps[index].settings.golden) add_outputs(project_.steps[index], built_.steps[index]);
      }
      add_goldens(context.files);
      std::vector<ComparePair> pairs;
      pairs.reserve(by_name_.size());
      for (auto& named : by_name_) pairs.push_back(std::move(named.second));
      std::ranges::stable_sort(pairs, natural_less, &ComparePair::name);
      return plan_comparisons(std::move(pairs), settings_.actions);
    });
  }

 private:
  void check_project() const {
    if (std::ranges::none_of(project_.steps, [](const Step& step) { return step.settings.golden; })) {
      throw Error("no step is golden, so there is nothing to check")
          .hint("add \"golden\": true to a step that makes images");
    }
    const std::string golden = project_.disk.absolute(project_.golden);
    for (const std::string& kept : {project_.out, project_.file}) {
      const std::string path = project_.disk.absolute(kept);
      if (path == golden || is_under(path, golden)) {
        throw Error(fmt::format("the golden folder \"{}\" holds {}", project_.golden, kept))
            .hint("give the goldens a folder of their own");
      }
    }
  }

  ComparePair& pair_named(const std::string& name) {
    return by_name_.try_emplace(name, ComparePair{name, join_path(project_.golden, name), false})
        .first->second;
  }

  /// An output's path under the output folder or else, when it lies outside, under the project's.
  [[nodiscard]] std::string golden_name(const Step& step, const std::string& path) const {
    std::string name = project_.disk.relative(path, is_under(path, project_.out) ? project_.out : ".");
    if (!is_under(name, ".") || is_under(path, project_.golden)) {
      throw Error(fmt::format("{} has no place in the golden folder", path))
          .at(step.place)
          .hint("write a golden step's output under $out/");
    }
    return name;
  }

  void add_outputs(const Step& step, const Outcome& outcome) {
    bool made_image = false;
    for_each_owned_output(outcome, [&](const ItemOutcome& /*item*/, const Output& made) {
      if (!is_compared_extension(file_extension(made.path))) return;
      made_image = true;
      ComparePair& pair = pair_named(golden_name(step, made.path));
      if (pair.actual.value_or(made.path) != made.path) {
        throw Error(fmt::format("{} and {} would have one golden", *pair.actual, made.path)).at(step.place);
      }
      pair.actual = made.path;
      pair.options = looser_of(step.settings.comparing, settings_.comparing);
      pair.explain = [&step, path = made.path](Context& context, const Grid<uint8_t>& changed, int frame) {
        return describe_causes(render_causes(*step.job, context, path, changed, frame));
      };
    });
    if (made_image) return;
    throw Error("this step is golden, but makes no image, sprite or palette")
        .at(step.place)
        .hint("add a golden `render` step that draws its output");
  }

  /// A file there that the build reads is a source, and so never an obsolete golden for `--update` to delete.
  void add_goldens(Files& files) {
    std::set<std::string> sources;
    for (const Outcome& step : built_.steps) {
      for (const ItemOutcome& item : step.items) {
        for (const Observation& seen : item.trace.seen) {
          const std::string path = project_.disk.canonical(seen.path);
          if (seen.of == Observation::Of::content && is_under(path, project_.golden)) sources.insert(path);
        }
      }
    }
    for (const Input& file : files.list(project_.golden)) {
      if (sources.contains(file.path) && !by_name_.contains(file.name)) continue;
      if (is_compared_extension(file_extension(file.name))) pair_named(file.name).has_expected = true;
    }
  }

  const Project& project_;
  const BuildResult& built_;
  const CheckSettings& settings_;
  std::map<std::string, ComparePair> by_name_;
};

}  // namespace

Outcome check_goldens(const Project& project, const BuildResult& built, Workers& workers,
                      const CheckSettings& settings, const RunSettings& running) {
  GoldenCheck check(project, built, settings);
  Workspace workspace(project.disk, project.out);
  return run_job(check, workspace, workers, running);
}

}  // namespace scanloom
