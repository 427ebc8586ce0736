#pragma once

#include <string>
#include <vector>

#include "scanloom/jobs/job.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// What lies under the pixels that are set in `changed`, in frame `frame` of the image `output` that `job`
/// wrote; most pixels first, counted in the output's pixels. There are none when `job` is not a `render`, or
/// did not write that picture. The job has its options, inputs and output set, and need not have been
/// planned.
std::vector<Cause> render_causes(const Job& job, Context& context, const std::string& output,
                                 const Grid<uint8_t>& changed, int frame);

}  // namespace scanloom
