#pragma once

// What `diff` and `check` have in common on the command line.

#include <string>

#include "scanloom/jobs/options.hpp"
#include "scanloom/ops/compare/compare.hpp"

namespace scanloom {

/// How strictly two files are compared. Exact by default.
struct CompareOptions {
  PixelRules rules;
  /// How many pixels may differ, in all frames together.
  int max_pixels = 0;

  /// `--tolerance`, `--max-pixels`, `--colors-only` and `--ignore`, which repeats.
  void declare(Options& options);
};

/// What is done with the results.
struct CompareActions {
  /// Paths; empty when not wanted.
  std::string report;
  std::string junit;
  bool update = false;

  /// `--report`, `--junit` and `--update`.
  void declare(Options& options);
};

}  // namespace scanloom
