#include "scanloom/project/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/diff/compare_plan.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {
namespace {

CompareOptions looser_of(CompareOptions a, const CompareOptions& b) {
  a.max_pixels = std::max(a.max_pixels, b.max_pixels);
  a.rules.tolerance = std::max(a.rules.tolerance, b.rules.tolerance);
  a.rules.colors_only |= b.rules.colors_only;
  a.rules.ignored.insert(a.rules.ignored.end(), b.rules.ignored.begin(), b.rules.ignored.end());
  return a;
}

class GoldenCheck : public Job {
 public:
  GoldenCheck(const Project& project, const BuildResult& built, const CheckSettings& settings,
              const ProtectedFiles& protect)
      : project_(project), built_(built), settings_(settings), protect_(protect) {}

  void declare(Options& /*options*/) override {}

  Plan plan(Context& context) override {
    return in_file(project_.file, [&] {
      for (size_t index = 0; index < project_.steps.size(); ++index) {
        if (project_.steps[index].settings.golden) add_outputs(project_.steps[index], built_.steps[index]);
      }
      add_goldens(context.files);
      std::vector<ComparePair> pairs;
      pairs.reserve(by_name_.size());
      for (auto& named : by_name_) pairs.push_back(std::move(named.second));
      std::ranges::stable_sort(pairs, natural_less, &ComparePair::name);
      return plan_comparisons(context.files, std::move(pairs), project_.golden, settings_.actions);
    });
  }

 private:
  ComparePair& pair_named(const std::string& name) {
    return by_name_.try_emplace(name, ComparePair{name, join_path(project_.golden, name), false})
        .first->second;
  }

  /// An output's path under the output folder or else, when it lies outside, under the project's.
  [[nodiscard]] std::string golden_name(const Step& step, const std::string& path) const {
    const Disk& disk = project_.disk;
    std::string name =
        relative_path(disk.absolute(is_under(path, project_.out) ? project_.out : "."), disk.absolute(path));
    if (!is_under(name, ".")) {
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
        return step.job->explain(context, path, changed, frame);
      };
    });
    if (made_image) return;
    throw Error("this step is golden, but makes no image, sprite or palette")
        .at(step.place)
        .hint("add a golden `render` step that draws its output");
  }

  /// A file there that the build reads is a source, and so never an obsolete golden for `--update` to delete.
  void add_goldens(Files& files) {
    for (const Input& file : files.list(project_.golden)) {
      if (!by_name_.contains(file.name) && protect_.contains(project_.disk.real(file.path))) continue;
      if (is_compared_extension(file_extension(file.name))) pair_named(file.name).has_expected = true;
    }
  }

  const Project& project_;
  const BuildResult& built_;
  const CheckSettings& settings_;
  const ProtectedFiles& protect_;
  std::map<std::string, ComparePair> by_name_;
};

/// The build is part of the same run, so what it read and wrote is not for the check to change.
ProtectedFiles files_of_build(const Project& project, const BuildResult& built) {
  ProtectedFiles files;
  files.add_input(project.own_file());
  for (size_t index = 0; index < built.steps.size(); ++index) {
    // What a `diff` step reads in the golden folder is a golden, and no source.
    const bool compares = project.steps[index].command->name == "diff";
    for (const ItemOutcome& item : built.steps[index].items) {
      files.add_outputs(item.trace);
      files.add_inputs(item.trace, compares);
    }
  }
  return files;
}

}  // namespace

void check_can_be_checked(const Project& project) {
  if (!project.has_golden_step()) {
    throw Error("no step is golden, so there is nothing to check")
        .in(project.file)
        .hint("add \"golden\": true to a step that makes images");
  }
  if (!project.guards_goldens()) {
    throw Error(fmt::format("the golden folder \"{}\" holds {}", project.golden, project.file))
        .in(project.file)
        .hint("give the goldens a folder of their own");
  }
}

Outcome check_goldens(const Project& project, const BuildResult& built, Workers& workers,
                      const CheckSettings& settings, RunSettings running) {
  const ProtectedFiles protect = files_of_build(project, built);
  running.protect = &protect;
  GoldenCheck check(project, built, settings, protect);
  Workspace workspace(project.disk, project.out);
  Outcome outcome = run_job(check, workspace, workers, running);
  // A killed `diff --update` leaves no list of its folders.
  for (const Observation& seen : outcome.items.front().trace.seen) {
    if (seen.of == Observation::Of::listing) project.disk.folders().sweep(seen.place);
  }
  return outcome;
}

}  // namespace scanloom
