#pragma once

#include "scanloom/jobs/outcome.hpp"

namespace scanloom {

/// Writes Make's rule for `target`, or else for the outputs: every file that was read and folder that was
/// listed. `path` starts from the current folder. A name that Make or Ninja cannot follow is a warning, and
/// is written so that the tool reruns the command. One that the syntax cannot hold at all is an Error.
void save_depfile(const Outcome& outcome, const Disk& disk, const std::string& path,
                  const std::string& target, Diagnostics& diagnostics);

}  // namespace scanloom
