#include "scanloom/project/step_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <unordered_map>
#include <utility>

#include "scanloom/project/build_state.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {
namespace {

/// Decides what of one step's last run still stands, and says why the rest does not.
class Freshness {
 public:
  /// `rebuild_reason`, unless empty, is why nothing of `record` stands. With `strict`, an item that warned
  /// does not.
  Freshness(StepRecord& record, std::string rebuild_reason, bool strict, const Workspace& workspace);

  /// Whether the whole step stands, so that it need not even be planned.
  bool all_up_to_date(Workers& workers);
  /// Call before reuse().
  void index_items();
  /// As RunSettings::reuse.
  bool reuse(ItemOutcome& item);
  /// Whether a file that kept its content got a new stat, which is worth storing.
  [[nodiscard]] bool has_new_stats() const { return has_new_stats_; }

 private:
  /// Empty when the item stands.
  std::string why_stale(ItemOutcome& old);
  [[nodiscard]] ItemOutcome* old_item(const ItemOutcome& item) const;

  StepRecord& record_;
  std::string rebuild_reason_;
  bool strict_;
  const Workspace& workspace_;
  /// For each item, whether all_up_to_date has looked at its files already and found them unchanged.
  std::vector<uint8_t> found_standing_;
  /// By round and name. Null for a name that several items had.
  std::map<int, std::unordered_map<std::string_view, ItemOutcome*>> items_;
  std::atomic<bool> has_new_stats_ = false;
};

std::string describe_change(const Observation& seen, const Disk& disk) {
  if (seen.of == Observation::Of::listing) return "the files in " + seen.path + " changed";
  if (seen.stat.kind == FileKind::absent) return seen.path + " appeared";
  return seen.path + (disk.stat(seen.path).kind == FileKind::absent ? " is gone" : " changed");
}

Freshness::Freshness(StepRecord& record, std::string rebuild_reason, bool strict, const Workspace& workspace)
    : record_(record),
      rebuild_reason_(std::move(rebuild_reason)),
      strict_(strict),
      workspace_(workspace),
      found_standing_(record.outcome.items.size()) {}

std::string Freshness::why_stale(ItemOutcome& old) {
  if (found_standing_[&old - record_.outcome.items.data()] != 0) return "";
  if (strict_ && !old.warnings.empty()) return "it gave a warning";
  for (Observation& seen : old.trace.seen) {
    const std::pair before{seen.stat, seen.settled};
    if (!workspace_.is_unchanged(seen)) return describe_change(seen, workspace_.disk());
    if (before != std::pair{seen.stat, seen.settled}) has_new_stats_ = true;
  }
  for (Output& output : old.trace.written) {
    const FileStat before = output.stat;
    if (!workspace_.is_intact(output)) {
      const bool gone = workspace_.disk().stat(output.path).kind == FileKind::absent;
      return output.path + (gone ? " was deleted" : " was altered");
    }
    if (before != output.stat) has_new_stats_ = true;
  }
  return "";
}

bool Freshness::all_up_to_date(Workers& workers) {
  constexpr size_t items_a_task = 64;
  std::vector<ItemOutcome>& items = record_.outcome.items;
  std::atomic<bool> standing = rebuild_reason_.empty() && record_.complete;
  workers.for_each((items.size() + items_a_task - 1) / items_a_task, [&](size_t task) {
    const size_t end = std::min(items.size(), (task + 1) * items_a_task);
    for (size_t index = task * items_a_task; index < end && standing; ++index) {
      if (why_stale(items[index]).empty()) {
        found_standing_[index] = 1;
      } else {
        standing = false;
      }
    }
  });
  return standing;
}

void Freshness::index_items() {
  for (ItemOutcome& old : record_.outcome.items) {
    const auto placed = items_[old.round].try_emplace(old.name, &old);
    if (!placed.second) placed.first->second = nullptr;
  }
}

ItemOutcome* Freshness::old_item(const ItemOutcome& item) const {
  const auto round = items_.find(item.round);
  if (round == items_.end()) return nullptr;
  const auto found = round->second.find(item.name);
  return found == round->second.end() ? nullptr : found->second;
}

bool Freshness::reuse(ItemOutcome& item) {
  ItemOutcome* const old = old_item(item);
  item.reason = !rebuild_reason_.empty() ? rebuild_reason_
                : old == nullptr         ? item.name + " is new, or failed last time"
                                         : why_stale(*old);
  if (item.reason.empty() && old->key != item.key) item.reason = "the step's inputs changed";
  if (!item.reason.empty()) return false;
  item.trace = old->trace;
  item.report = old->report;
  item.warnings = old->warnings;
  item.needs = old->needs;
  return true;
}

class StepRunner {
 public:
  StepRunner(const BuildContext& build, size_t index)
      : build_(build),
        index_(index),
        step_(build.project.steps[index]),
        run_(build.runs[index]),
        view_(build.schedule, index),
        workspace_(build.project.disk, build.project.out, &view_),
        strict_(build.settings.is_strict(step_)),
        freshness_(run_.before, run_.rebuild_reason, strict_, workspace_) {}

  void run() {
    // Waiting here, and not inside an item, leaves the pool's threads to the step that is waited for.
    for (const std::string& path : step_.reads) view_.wait_for(build_.project.read_place(path));
    if (run_.before.inputs == run_.now.inputs && freshness_.all_up_to_date(build_.workers)) {
      for_each_owned_output(run_.before.outcome,
                            [&](const ItemOutcome&, const Output& output) { build_.protect.check(output); });
      build_.schedule.claim(index_, run_.before.outcome, /*as_before=*/true);
      run_.now.outcome = std::exchange(run_.before.outcome, {});
      for (ItemOutcome& item : run_.now.outcome.items) item.committed = true;
      run_.now.complete = true;
      run_.changed = freshness_.has_new_stats();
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
    run_.blocked = view_.blocker() != nullptr;
    for (ItemOutcome& item : run_.now.outcome.items) finish(item);
    run_.now.complete = std::ranges::all_of(run_.now.outcome.items, is_reusable);
  }

 private:
  /// Claims the staged outputs and journals them.
  void announce(const Outcome& staged) {
    std::vector<Output> fresh;
    for_each_owned_output(staged, [&](const ItemOutcome& item, const Output& output) {
      if (!item.ran) return;
      build_.schedule.respell_old_output(output);
      if (!build_.schedule.must_postpone(output)) fresh.push_back(output);
      run_.replaces_foreign_file |=
          output.stat.kind == FileKind::file && !build_.schedule.is_old_output(output.place);
    });
    if (run_.replaces_foreign_file) protect_earlier_inputs(staged);
    build_.schedule.claim(index_, staged);
    build_.store.journal(fresh);
  }

  void protect_earlier_inputs(const Outcome& staged) {
    build_.schedule.wait_for_all_before(index_);
    ProtectedFiles inputs;
    for (const StepRun& earlier : std::span(build_.runs).first(index_)) {
      for (const ItemOutcome& item : earlier.now.outcome.items) inputs.add_inputs(item.trace);
    }
    for_each_owned_output(staged, [&](const ItemOutcome&, const Output& output) { inputs.check(output); });
  }

  void finish(ItemOutcome& item) const {
    if (item.ran) {
      // A file that was postponed, or failed to be renamed, must not pass for the new one by its stat.
      for (Output& output : item.trace.written) {
        const FileStat now = workspace_.disk().stat(output.path);
        output.stat = output.changed && now.inode == output.stat.inode ? FileStat{} : now;
      }
    }
    if (const Step* blocker = view_.blocker(); build_.settings.dry_run && blocker != nullptr) {
      if (!item.errors.empty() || (run_.rebuild_reason.empty() && !item.reason.empty())) {
        item.reason = fmt::format("it reads what {} ({}) may change", blocker->place, blocker->command->name);
      }
      item.errors.clear();
    }
    // A fault of the arguments is a fault of the project file.
    for (Error& error : item.errors) {
      if (!error.is_usage() && !error.file().empty()) continue;
      // A warning that was made an error may name the step already.
      const bool placed = std::string_view(error.what()).starts_with(step_.place + ": ");
      error = (placed ? Error(error.what()) : Error(error.what()).at(step_.place)).in(build_.project.file);
    }
  }

  const BuildContext& build_;
  size_t index_;
  const Step& step_;
  StepRun& run_;
  Schedule::StepView view_;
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
  run.now = {step.identity, step.options, step.inputs};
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
