#pragma once

#include <string>

#include "scanloom/commands/diff/compare_pair.hpp"
#include "scanloom/jobs/runner.hpp"
#include "scanloom/project/build.hpp"

namespace scanloom {

struct CheckSettings {
  /// For every step. Where a step has rules of its own, the looser holds.
  CompareOptions comparing;
  /// Its paths are as the project's disk sees them.
  CompareActions actions;
  /// The command line that runs this check again, for the user to add to.
  std::string command = {};
};

/// Throws when the project has no golden step, or no folder for the goldens alone.
void check_can_be_checked(const Project& project);

/// Compares what a build's golden steps made with the project's golden folder. Where the build failed, its
/// errors are among the results and no golden is touched.
Outcome check_goldens(const Project& project, const BuildResult& built, Workers& workers,
                      const CheckSettings& settings, RunSettings running);

/// Writes the reports of a check that `error` stopped before it could build, so that no old ones stand for
/// it. It gives up in silence, since that error is the one to tell of.
void report_stopped_check(const Disk& disk, const Error& error, const CompareActions& actions);

}  // namespace scanloom
