#pragma once

#include <string>
#include <vector>

#include "scanloom/jobs/job.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// What lies under the pixels that are set in `changed`, which is the size of the image `output` that `job`
/// wrote; most pixels first, counted in the output's pixels. For a GIF, `changed` is one frame's size and
/// marks the changes of all frames. There are none when `job` is not a `render`, or did not write that
/// picture. The job has its options, inputs and output set; it need not have been planned. Nothing is
/// written.
std::vector<Cause> render_causes(const Job& job, Context& context, const std::string& output,
                                 const Grid<uint8_t>& changed);

}  // namespace scanloom
