#include "scanloom/project/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "scanloom/base/version.hpp"
#include "scanloom/os/process.hpp"
#include "scanloom/project/old_outputs.hpp"
#include "scanloom/workspace/case_clashes.hpp"

namespace scanloom {
namespace {

/// Tells apart two builds of the program that carry one version number.
std::string program_identity() {
  const FileStat program = program_stat();
  return fmt::format("{} {} {}", version(), program.size, program.modified);
}

Error overwrites_input_of(const Step& step) {
  return Error(fmt::format("this output would overwrite a file of yours among the inputs of {}", step.place));
}

class ProjectBuild {
 public:
  ProjectBuild(const Project& project, const BuildSettings& settings)
      : project_(project),
        settings_(settings),
        store_(project),
        schedule_(project),
        protect_(project.protected_files()),
        old_outputs_(project, settings.dry_run),
        runs_(project.steps.size()),
        program_(program_identity()) {}

  BuildResult run(Workers& workers) {
    if (!settings_.every_item && take_from_stamp(workers)) return std::move(result_);
    start_from(store_.load(!settings_.dry_run));
    // Steps wait for each other on threads of their own, so that the pool stays free for items and bands.
    const BuildContext context{project_, settings_, workers, schedule_, store_, protect_, runs_};
    Workers(workers.count()).for_each(runs_.size(), [&](size_t index) { run_step(context, index); });
    const bool whole = attempt([&] {
      commit_postponed();
      clean_up();
    });
    if (whole && !settings_.dry_run) {
      if (changed_) attempt([&] { find_case_clashes(); });
      // Without a change, the stamp that was tried is missing or out of date.
      if (changed_ || !settings_.every_item) store();
    }
    for (StepRun& run : runs_) result_.steps.push_back(std::move(run.now.outcome));
    return std::move(result_);
  }

 private:
  /// Returns false, and keeps the Error, if `work` throws one.
  bool attempt(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      result_.own.errors.push_back(error);
      return false;
    }
  }

  bool take_from_stamp(Workers& workers) {
    // Nothing is claimed yet, so this view hides no old output. Where a step had one hidden, the stamp fails.
    Schedule::StepView view(schedule_, 0);
    std::optional<std::vector<Outcome>> steps =
        store_.check_stamp(program_, Workspace(project_.disk, project_.out, &view), workers);
    if (!steps || steps->size() != runs_.size()) return false;
    for (size_t index = 0; index < runs_.size(); ++index) {
      if (settings_.is_strict(project_.steps[index]) && !(*steps)[index].items[0].warnings.empty())
        return false;
    }
    result_.steps = std::move(*steps);
    return true;
  }

  void start_from(BuildState last) {
    std::map<std::string, StepRecord*> unmatched;
    for (StepRecord& record : last.steps) unmatched[record.identity] = &record;
    for (size_t index = 0; index < runs_.size(); ++index) {
      const Step& step = project_.steps[index];
      StepRun& run = runs_[index];
      const auto match = unmatched.extract(step.identity);
      if (match) run.before = std::move(*match.mapped());
      run.rebuild_reason = !match                               ? "the step was not built before"
                           : last.program.empty()               ? "the project or its output folder was moved"
                           : last.program != program_           ? "Scanloom's version changed"
                           : run.before.options != step.options ? "the step's options changed"
                                                                : "";
      schedule_.add_old_outputs(index, run.before.outcome);
    }
    for (const auto& dropped : unmatched) {
      for_each_owned_output(dropped.second->outcome, [&](const ItemOutcome&, const Output& output) {
        last.orphans.push_back(output);
      });
    }
    changed_ = had_orphans_ = !unmatched.empty() || !last.orphans.empty();
    if (changed_) old_outputs_.add_orphans(last.orphans, schedule_);
  }

  /// All that the steps read. One that failed may have stopped short, so what it names or last read counts
  /// too.
  [[nodiscard]] ProtectedFiles inputs() const {
    ProtectedFiles files = protect_;
    for (size_t index = 0; index < runs_.size(); ++index) {
      const StepRun& run = runs_[index];
      const Step& step = project_.steps[index];
      for (const ItemOutcome& item : run.now.outcome.items) files.add_inputs(item.trace);
      if (!run.failed()) continue;
      for (const ItemOutcome& item : run.before.outcome.items) files.add_inputs(item.trace);
      for (const std::string& path : step.reads)
        files.add_tree(project_.read_place(path), overwrites_input_of(step));
    }
    return files;
  }

  void commit_postponed() {
    std::vector<Schedule::Postponed> postponed = schedule_.take_postponed();
    if (postponed.empty()) return;
    ProtectedFiles read = inputs();
    for (size_t index = 0; index < runs_.size(); ++index) {
      const Step& step = project_.steps[index];
      if (project_.has_out_among_inputs(step)) read.add_tree(project_.real_out, overwrites_input_of(step));
      // It may have stopped short of naming any file at all.
      if (runs_[index].failed())
        read.add_tree(
            "/", Error(fmt::format("this file of yours is not replaced while {} fails, which may read it",
                                   step.place)));
    }
    std::map<std::string_view, StagedFile*> files;
    for (const Schedule::Postponed& each : postponed) files[each.place] = each.file.get();
    for (StepRun& run : runs_) {
      for (ItemOutcome& item : run.now.outcome.items) {
        std::vector<Output> written;
        for (Output& output : item.trace.written) {
          try {
            if (const auto file = files.find(output.place); file != files.end())
              commit_late(*file->second, output, read);
            written.push_back(std::move(output));
          } catch (const Error& error) {
            item.errors.push_back(error);
            item.committed = run.now.complete = run.finished = false;
          }
        }
        item.trace.written = std::move(written);
      }
    }
  }

  void commit_late(StagedFile& file, Output& output, const ProtectedFiles& read) {
    output.stat = file.replaced().stat;
    if (const std::optional<Error> error = read.objection(output))
      throw error->hint("choose another output or, if this is only an old copy of it, delete it");
    store_.journal({output});
    file.commit();
    output.stat = project_.disk.stat(output.path);
  }

  void clean_up() {
    for (StepRun& run : runs_) {
      changed_ |= run.changed;
      if (run.changed) old_outputs_.add_step(run);
    }
    for (const StepRun& run : runs_) {
      if (!old_outputs_.empty()) old_outputs_.drop_remade(run.now.outcome);
    }
    if (!old_outputs_.empty()) result_.removed = old_outputs_.clean_up(runs_, inputs());
    result_.own.add_warnings(old_outputs_.warnings(), settings_.strict);
  }

  /// Those between steps, which show only now. Each of the two has spoiled the other's file, so the next
  /// build finds them again.
  void find_case_clashes() {
    if (runs_.size() < 2) return;
    CaseClashes clashes(project_.disk, runs_.size());
    for (const StepRun& run : runs_) {
      for_each_owned_output(run.now.outcome, [&](const ItemOutcome&, const Output& output) {
        clashes.add(output, result_.own.errors);
      });
    }
  }

  void store() {
    BuildState state{.program = program_, .out = project_.out, .orphans = old_outputs_.kept()};
    // A complete record is moved there and back, as to copy a large one takes longer than to store it.
    for (StepRun& run : runs_) {
      StepRecord& record =
          state.steps.emplace_back(run.now.complete ? std::move(run.now) : StepRecord(run.now));
      std::erase_if(record.outcome.items, [](const ItemOutcome& item) { return !is_reusable(item); });
    }
    attempt([&] {
      if (changed_) store_.save(state);
      if (leaves_nothing_to_do()) store_.stamp(state);
    });
    for (size_t index = 0; index < runs_.size(); ++index) {
      if (state.steps[index].complete) runs_[index].now = std::move(state.steps[index]);
    }
  }

  /// A step may have seen an orphan or a foreign file that has since become an output. The next build hides
  /// that from it, and so has work though the disk is as it was.
  [[nodiscard]] bool leaves_nothing_to_do() const {
    return result_.own.errors.empty() && old_outputs_.kept().empty() && !had_orphans_ &&
           std::ranges::none_of(runs_, &StepRun::replaces_foreign_file);
  }

  const Project& project_;
  const BuildSettings& settings_;
  StateStore store_;
  Schedule schedule_;
  ProtectedFiles protect_;
  OldOutputs old_outputs_;
  std::vector<StepRun> runs_;
  std::string program_;
  bool had_orphans_ = false;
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
