#pragma once

#include "scanloom/jobs/outcome.hpp"
#include "scanloom/workspace/protected_files.hpp"

namespace scanloom {

/// Writes Make's rule for `target`, or else for the outputs: every file that was read and folder that was
/// listed. `path` starts from the current folder. A name that Make or Ninja cannot follow is a warning, and
/// is written so that the tool reruns the command. One that the syntax cannot hold at all is an Error, as is
/// a `path` that the run read or wrote, or that is in `touched`.
void save_depfile(const Outcome& outcome, const Disk& disk, const std::string& path,
                  const std::string& target, ProtectedFiles touched, Diagnostics& diagnostics);

}  // namespace scanloom
