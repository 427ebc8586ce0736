#pragma once

#include "scanloom/jobs/outcome.hpp"

namespace scanloom {

/// An Error for each staged file that two items would write, or that would replace a file which was read.
std::vector<Error> find_conflicts(const Outcome& outcome, const Disk& disk);

/// The staged outputs of `writer` that would replace a file which `reader` read, under any name or link.
std::vector<Error> find_overwritten_inputs(const Outcome& writer, const Outcome& reader);

}  // namespace scanloom
