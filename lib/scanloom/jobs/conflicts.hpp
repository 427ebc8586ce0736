#pragma once

#include "scanloom/jobs/outcome.hpp"
#include "scanloom/workspace/protected_files.hpp"

namespace scanloom {

/// An Error for each staged file that two items would write, that the job read, or that is in `others`.
std::vector<Error> find_conflicts(const Outcome& outcome, const ProtectedFiles* others);

}  // namespace scanloom
