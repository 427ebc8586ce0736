#pragma once

#include "scanloom/jobs/compare_options.hpp"
#include "scanloom/project/build.hpp"

namespace scanloom {

struct CheckSettings {
  /// For every step. Where a step has rules of its own, the looser holds.
  CompareOptions comparing;
  /// Its paths are as the project's disk sees them.
  CompareActions actions;
};

/// Compares the images that a build's golden steps made with the project's golden folder.
Outcome check_goldens(const Project& project, const BuildResult& built, Workers& workers,
                      const CheckSettings& settings, const RunSettings& running);

}  // namespace scanloom
