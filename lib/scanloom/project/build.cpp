#include "scanloom/project/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/base/version.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/project/stale_outputs.hpp"
#include "scanloom/project/step_run.hpp"
#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {
namespace {

/// Tells apart two builds of the program that carry one version number.
std::string program_identity(const Disk& disk) {
  const Stamp program = disk.stamp("/proc/self/exe");
  return fmt::format("{} {} {}", version(), program.size, program.modified);
}

class ProjectBuild {
 public:
  ProjectBuild(const Project& project, const BuildSettings& settings)
      : project_(project),
        settings_(settings),
        store_(project),
        schedule_(project),
        runs_(project.steps.size()),
        state_{program_identity(project.disk), project.out} {}

  BuildResult run(Workers& workers) {
    start_from(store_.load());
    // Steps wait for each other on threads of their own, so that the pool stays free for items and bands.
    const BuildContext context{project_, settings_, workers, schedule_, store_, runs_};
    Workers(workers.count()).for_each(runs_.size(), [&](size_t index) { run_step(context, index); });
    try {
      clean_up();
      if (changed_ && !settings_.dry_run) save();
    } catch (const Error& error) {
      result_.own.errors.push_back(error);
    }
    for (StepRun& run : runs_) result_.steps.push_back(std::move(run.now.outcome));
    return std::move(result_);
  }

 private:
  void start_from(BuildState last) {
    if (store_.was_interrupted() && !settings_.dry_run) recover(last);
    std::map<std::string, StepRecord*> unmatched;
    for (StepRecord& record : last.steps) unmatched[record.identity] = &record;
    for (size_t index = 0; index < runs_.size(); ++index) {
      const Step& step = project_.steps[index];
      StepRun& run = runs_[index];
      const auto match = unmatched.extract(step.identity);
      if (match) run.before = std::move(*match.mapped());
      run.doubt = !match                               ? "the step was not built before"
                  : last.program != state_.program     ? "Scanloom's version changed"
                  : run.before.options != step.options ? "the step's options changed"
                                                       : "";
      schedule_.reserve(run.before.outcome.items.size());
      for_each_owned_output(run.before.outcome, [&](const ItemOutcome&, const Output& output) {
        schedule_.add_old_output(output.path);
      });
    }
    for (const auto& dropped : unmatched) {
      for_each_owned_output(dropped.second->outcome,
                            [&](const ItemOutcome&, const Output& output) { stale_.push_back(output); });
    }
    changed_ = !unmatched.empty() || !last.orphans.empty();
    in_doubt_ = std::move(last.orphans);
    hide_if_ours(stale_);
    hide_if_ours(in_doubt_);
  }

  /// Clears up after a killed build, and folds its journal into the state before a new one is begun.
  void recover(const BuildState& last) {
    sweep_temporary_files(project_.disk, project_.out, true);
    for (const Step& step : project_.steps) {
      for (const std::string& path : step.writes) {
        const bool file = names_a_file(path);
        if (!is_under(path, project_.out))
          sweep_temporary_files(project_.disk, file ? parent_folder(path) : path, !file);
      }
    }
    store_.save({last.program, project_.out, last.steps, last.orphans});
  }

  void hide_if_ours(std::vector<Output>& outputs) {
    const Workspace workspace(project_.disk, project_.out);
    for (Output& output : outputs) {
      if (workspace.is_intact(output)) schedule_.add_old_output(output.path);
    }
  }

  /// Sorts a step's old outputs into those that are surely stale and those that a failed item may yet make.
  void sort_old_outputs(StepRun& run) {
    std::vector<ItemOutcome>& items = run.now.outcome.items;
    const auto unfinished = [&](const ItemOutcome& item) {
      return !item.errors.empty() || (settings_.dry_run && !item.reason.empty());
    };
    const bool finished = std::ranges::none_of(items, unfinished);
    const bool planned = std::ranges::none_of(
        items, [&](const ItemOutcome& item) { return item.name.empty() && unfinished(item); });
    std::map<std::string_view, ItemOutcome*> first_round;
    for (ItemOutcome& item : items) {
      if (item.round == 0) first_round[item.name] = &item;
      if (!is_reusable(item)) std::ranges::copy(item.trace.written, std::back_inserter(in_doubt_));
    }
    for_each_owned_output(run.before.outcome, [&](const ItemOutcome& old, const Output& output) {
      const auto now = old.round == 0 ? first_round.find(old.name) : first_round.end();
      const bool source_gone = planned && old.round == 0 && now == first_round.end();
      (finished || source_gone ? stale_ : in_doubt_).push_back(output);
      if (settings_.dry_run && now != first_round.end() && unfinished(*now->second)) {
        now->second->trace.written.push_back(output);
      }
    });
    all_finished_ &= finished;
  }

  void clean_up() {
    for (StepRun& run : runs_) {
      changed_ |= run.changed;
      if (run.changed) sort_old_outputs(run);
    }
    std::erase_if(in_doubt_, [](const Output& output) { return output.role == Output::Role::replacement; });
    if (all_finished_) std::ranges::copy(in_doubt_, std::back_inserter(stale_));
    std::erase_if(stale_, [&](const Output& output) { return schedule_.is_claimed(output.path); });
    Diagnostics diagnostics;
    result_.removed = remove_stale_outputs(project_, std::move(stale_), settings_.dry_run, diagnostics);
    result_.own.warnings = diagnostics.warnings();
    if (!settings_.strict) return;
    for (const std::string& warning : std::exchange(result_.own.warnings, {}))
      result_.own.errors.emplace_back(warning);
  }

  void save() {
    std::set<std::string_view> recorded;
    for (const StepRun& run : runs_) {
      StepRecord& record = state_.steps.emplace_back(run.now);
      std::erase_if(record.outcome.items, [](const ItemOutcome& item) { return !is_reusable(item); });
      if (in_doubt_.empty()) continue;
      for_each_owned_output(run.now.outcome, [&](const ItemOutcome& item, const Output& output) {
        if (is_reusable(item)) recorded.insert(output.path);
      });
    }
    const Workspace workspace(project_.disk, project_.out);
    for (Output& output : in_doubt_) {
      if (!recorded.contains(output.path) && workspace.is_intact(output)) {
        state_.orphans.push_back(output);
        recorded.insert(output.path);
      }
    }
    store_.save(state_);
  }

  const Project& project_;
  const BuildSettings& settings_;
  StateStore store_;
  Schedule schedule_;
  std::vector<StepRun> runs_;
  BuildState state_;
  /// Old outputs to remove unless a step claims them, and those to remove only if every step finishes too.
  std::vector<Output> stale_;
  std::vector<Output> in_doubt_;
  bool all_finished_ = true;
  bool changed_ = false;
  BuildResult result_;
};

}  // namespace

Status BuildResult::status() const {
  Status worst = own.errors.empty() ? Status::done : Status::bad_input;
  for (const Outcome& step : steps) worst = std::max(worst, step.status());
  return worst;
}

BuildResult build_project(const Project& project, Workers& workers, const BuildSettings& settings) {
  return ProjectBuild(project, settings).run(workers);
}

}  // namespace scanloom
