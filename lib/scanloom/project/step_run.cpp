#include "scanloom/project/step_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scanloom/base/text.hpp"
#include "scanloom/project/freshness.hpp"

namespace scanloom {
namespace {

class StepRunner {
 public:
  StepRunner(const BuildContext& build, size_t index)
      : build_(build),
        index_(index),
        step_(build.project.steps[index]),
        run_(build.runs[index]),
        turn_(build.schedule, index),
        workspace_(build.project.disk, build.project.out, &turn_),
        strict_(build.settings.strict || step_.settings.strict),
        freshness_(run_.before, run_.doubt, strict_, workspace_) {}

  void run() {
    // Waiting here, and not inside an item, leaves the pool's threads to the step that is waited for.
    for (const std::string& path : step_.reads) turn_.wait_for(build_.project.read_place(path));
    if (run_.before.inputs == run_.now.inputs && freshness_.all_stand(build_.workers)) {
      for_each_owned_output(run_.before.outcome, [&](const ItemOutcome&, const Output& output) {
        if (std::optional<Error> error = build_.protect.objection(output)) throw std::move(*error);
      });
      build_.schedule.claim(index_, run_.before.outcome);
      run_.now.outcome = std::exchange(run_.before.outcome, {});
      for (ItemOutcome& item : run_.now.outcome.items) item.committed = true;
      run_.now.complete = true;
      run_.changed = freshness_.restamped();
      return;
    }
    run_.changed = true;
    freshness_.index_items();
    run_.now.outcome = run_job(*step_.job, workspace_, build_.workers,
                               {.strict = strict_,
                                .progress = build_.settings.progress,
                                .dry_run = build_.settings.dry_run,
                                .protect = &build_.protect,
                                .reuse = [&](ItemOutcome& item) { return freshness_.reuse(item); },
                                .before_commit = [&](const Outcome& staged) { announce(staged); }});
    if (build_.settings.dry_run) build_.schedule.claim(index_, run_.now.outcome);
    run_.blocked = turn_.blocker() != nullptr;
    for (ItemOutcome& item : run_.now.outcome.items) finish(item);
    run_.now.complete = std::ranges::all_of(run_.now.outcome.items, is_reusable);
  }

 private:
  /// Claims the staged outputs and journals them.
  void announce(const Outcome& staged) {
    std::vector<Output> fresh;
    bool replaces_foreign_file = false;
    for_each_owned_output(staged, [&](const ItemOutcome& item, const Output& output) {
      if (!item.ran) return;
      if (!build_.schedule.must_postpone(output)) fresh.push_back(output);
      replaces_foreign_file |=
          output.stamp.kind == FileKind::file && !build_.schedule.is_old_output(output.place);
    });
    if (replaces_foreign_file) protect_earlier_inputs(staged);
    build_.schedule.claim(index_, staged);
    build_.store.journal(fresh);
  }

  void protect_earlier_inputs(const Outcome& staged) {
    build_.schedule.wait_for_all_before(index_);
    ProtectedFiles inputs;
    for (const StepRun& earlier : std::span(build_.runs).first(index_)) {
      for (const ItemOutcome& item : earlier.now.outcome.items) inputs.add_inputs(item.trace);
    }
    for_each_owned_output(staged, [&](const ItemOutcome&, const Output& output) {
      if (std::optional<Error> error = inputs.objection(output)) throw std::move(*error);
    });
  }

  void finish(ItemOutcome& item) const {
    if (item.ran) {
      // A file that was postponed, or failed to be renamed, must not pass for the new one by its stamp.
      for (Output& output : item.trace.written) {
        const Stamp now = workspace_.disk().stamp(output.path);
        output.stamp = output.changed && now.inode == output.stamp.inode ? Stamp{} : now;
      }
    }
    if (const Step* blocker = turn_.blocker(); build_.settings.dry_run && blocker != nullptr) {
      if (!item.errors.empty() || (run_.doubt.empty() && !item.reason.empty())) {
        item.reason = fmt::format("it reads what {} ({}) may change", blocker->place, blocker->command->name);
      }
      item.errors.clear();
    }
    // A fault of the arguments is a fault of the project file.
    for (Error& error : item.errors) {
      if (error.is_usage() || error.file().empty())
        error = Error(error.what()).at(step_.place).in(build_.project.file);
    }
  }

  const BuildContext& build_;
  size_t index_;
  const Step& step_;
  StepRun& run_;
  Schedule::Turn turn_;
  Workspace workspace_;
  bool strict_;
  Freshness freshness_;
};

}  // namespace

bool is_reusable(const ItemOutcome& item) {
  return item.committed && item.report.failures.empty();
}

void run_step(const BuildContext& build, size_t index) {
  const Step& step = build.project.steps[index];
  StepRun& run = build.runs[index];
  run.now = {step.identity, step.options, hash_of(as_bytes(join(step.job->inputs, "\n")))};
  try {
    StepRunner(build, index).run();
  } catch (const Error& error) {
    run.now.outcome.items.push_back({.name = "", .errors = {error}});
    run.changed = true;
  } catch (...) {
    build.schedule.end(index, false);
    throw;
  }
  const auto was_made = [&](const ItemOutcome& item) {
    return item.errors.empty() && !(build.settings.dry_run && !item.reason.empty());
  };
  run.finished = std::ranges::all_of(run.now.outcome.items, was_made);
  build.schedule.end(index, run.finished);
}

}  // namespace scanloom
