#pragma once

#include "scanloom/project/build.hpp"

namespace scanloom {

struct BuildReportSettings {
  /// Say why each output was rebuilt.
  bool explain = false;
  bool dry_run = false;
  /// Leave out the closing count.
  bool quiet = false;
  /// Fill in the keys of the `--json` document.
  bool json = false;
  /// Keep the items that have nothing to say too, for the files that they read and wrote.
  bool traces = false;
};

/// A build as one outcome to print: the steps' items in order, then what was rebuilt and removed.
Outcome report_build(const Project& project, BuildResult& result, const BuildReportSettings& settings);

}  // namespace scanloom
