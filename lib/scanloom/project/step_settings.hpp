#pragma once

#include "scanloom/commands/diff/compare_options.hpp"

namespace scanloom {

/// The keys that any step takes besides its tool's own options.
struct StepSettings {
  bool golden = false;
  bool strict = false;
  bool quiet = false;
  /// How `check` compares the images of a golden step.
  CompareOptions comparing;

  void declare(Options& options) {
    options.flag("golden", golden, "Have `check` compare this step's images with the golden folder");
    options.flag("strict", strict, "Treat a warning of this step as an error");
    options.flag("quiet", quiet, "Print no warnings for this step");
    comparing.declare(options);
  }
};

}  // namespace scanloom
