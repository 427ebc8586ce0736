#pragma once

#include "scanloom/jobs/runner.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

struct BuildSettings {
  bool strict = false;
  bool dry_run = false;
  Progress* progress = nullptr;
  /// If false, the build may answer from its stamp. Each step then has one item, with only its warnings.
  bool every_item = true;

  [[nodiscard]] bool is_strict(const Step& step) const { return strict || step.settings.strict; }
};

struct BuildResult {
  /// One for each step. In a dry run, an item that would run has a reason and its last outputs.
  std::vector<Outcome> steps;
  std::vector<std::string> removed;
  /// Warnings and errors of the build itself.
  ItemOutcome own;

  [[nodiscard]] Status status() const;
};

/// Brings the outputs to what a clean build would give, redoing only what has changed.
/// Unless it is a dry run, the caller holds an OutputLock.
BuildResult build_project(const Project& project, Workers& workers, const BuildSettings& settings);

}  // namespace scanloom
