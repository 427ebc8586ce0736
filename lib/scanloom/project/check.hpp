#pragma once

#include "scanloom/commands/diff/compare_pair.hpp"
#include "scanloom/project/build.hpp"

namespace scanloom {

struct CheckSettings {
  /// For every step. Where a step has rules of its own, the looser holds.
  CompareOptions comparing;
  /// Its paths are as the project's disk sees them.
  CompareActions actions;
};

/// Throws when the project has no golden step, or no folder for the goldens alone.
void check_can_be_checked(const Project& project);

/// Compares the images that a build's golden steps made with the project's golden folder.
Outcome check_goldens(const Project& project, const BuildResult& built, Workers& workers,
                      const CheckSettings& settings, RunSettings running);

}  // namespace scanloom
