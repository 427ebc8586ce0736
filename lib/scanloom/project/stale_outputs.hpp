#pragma once

#include "scanloom/project/build_state.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// Calls `visit` on each output of `outcome` that a build owns.
template <typename Visit>
void for_each_owned_output(const Outcome& outcome, Visit&& visit) {
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) {
      if (output.role != Output::Role::replacement) visit(item, output);
    }
  }
}

/// Removes files that we wrote and nothing makes any more, and the folders that this empties. A path may be
/// given with several contents; a file that has none of them is someone else's now, and earns a warning.
/// Returns the paths removed, or that a dry run would remove.
std::vector<std::string> remove_stale_outputs(const Project& project, std::vector<Output> stale, bool dry_run,
                                              Diagnostics& diagnostics);

}  // namespace scanloom
