#pragma once

#include "scanloom/project/build.hpp"
#include "scanloom/project/schedule.hpp"
#include "scanloom/project/state_store.hpp"

namespace scanloom {

/// One step's part in a build.
struct StepRun {
  /// From the last build; without an identity when the step is new.
  StepRecord before;
  /// Why nothing of `before` stands, if so.
  std::string rebuild_reason;
  StepRecord now;
  /// Whether `now` differs from `before`.
  bool changed = false;
  /// Whether all its outputs were made. In a dry run, whether none has to be.
  bool finished = false;
  /// Whether it needed what an earlier step did not make.
  bool blocked = false;
  /// Whether one of its outputs has the name of a file that no build wrote.
  bool replaces_foreign_file = false;

  [[nodiscard]] bool failed() const { return now.outcome.status() > Status::verification_failed; }
};

/// What the steps of one build share.
struct BuildContext {
  const Project& project;
  const BuildSettings& settings;
  Workers& workers;
  Schedule& schedule;
  StateStore& store;
  const ProtectedFiles& protect;
  std::vector<StepRun>& runs;
};

/// Fills in `runs[index].now`, by reuse or by running the step's job, and ends the step in the schedule.
void run_step(const BuildContext& build, size_t index);

/// Whether an item's result may stand in for running it again.
bool is_reusable(const ItemOutcome& item);

}  // namespace scanloom
