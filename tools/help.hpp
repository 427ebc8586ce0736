#pragma once

#include "scanloom/jobs/job.hpp"

namespace scanloom {

/// `--grid`, or `-o,--output` for the few options with a short form.
std::string flag_names(const Option& option);

std::string command_help(const Command& command, const std::vector<const Option*>& own,
                         const std::vector<const Option*>& common);
std::string program_help(const std::vector<const Command*>& commands);
std::string version_line();

}  // namespace scanloom
