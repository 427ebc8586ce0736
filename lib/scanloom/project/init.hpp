#pragma once

#include "scanloom/jobs/job.hpp"

namespace scanloom {

/// The job behind `init`: it writes a project file for a folder of art. Each step that it proposes is tried
/// first, so the project builds; a file that no tool takes is left out with a warning.
std::unique_ptr<Job> make_init_job();

}  // namespace scanloom
