#pragma once

// What a state is worth once the project or its output folder has been moved, copied or renamed.

#include "scanloom/project/build_state.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// Whether a state under another name is this project's: it names the same project file, or one that is gone
/// and that had a step of this one.
bool was_moved_here(const BuildState& state, const Project& project);

/// Points a state at the files that came along. An output that stayed behind is forgotten if the project that
/// made it is still there, and so is never removed by a copy.
void move_state(BuildState& state, const Project& project);

}  // namespace scanloom
