#pragma once

#include <atomic>
#include <functional>

#include "scanloom/jobs/outcome.hpp"
#include "scanloom/workspace/protected_files.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

/// Counts items for a progress line, which another thread may read.
struct Progress {
  std::atomic<size_t> done = 0;
  std::atomic<size_t> total = 0;
};

struct RunSettings {
  /// An item with a warning fails.
  bool strict = false;
  Progress* progress = nullptr;
  /// Plans, but carries out no item.
  bool dry_run = false;
  /// Carries out the items, but puts nothing in place.
  bool trial = false;
  /// What the job may not write, besides its own inputs.
  const ProtectedFiles* protect = nullptr;
  /// Given an item's name, round and key, fills in the rest from an earlier run and returns true if that
  /// still stands. Called from any thread.
  std::function<bool(ItemOutcome&)> reuse = {};
  /// Called once all is staged and before anything is put in place. It may throw to stop that.
  std::function<void(const Outcome&)> before_commit = {};
};

/// Plans a job, runs its items in parallel, and then puts in place the files of those that succeeded.
/// Faults are returned in the outcome and never thrown.
Outcome run_job(Job& job, Workspace& workspace, Workers& workers, const RunSettings& settings = {});

/// Calls `work` outside any job, to read files as an item does. It writes nothing.
void with_context(Workspace& workspace, Workers& workers, const std::function<void(Context&)>& work);

}  // namespace scanloom
