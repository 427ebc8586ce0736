#pragma once

#include "scanloom/jobs/job.hpp"

namespace scanloom {

/// The least and the most arguments that a count allows.
std::pair<size_t, size_t> count_range(Command::Count count);

/// Throws a usage Error unless the command takes this many inputs, and has its output if it needs one.
/// `output_name` is how the user spells the output.
void check_arguments(const Command& command, const std::vector<std::string>& inputs,
                     const std::string& output, std::string_view output_name);

}  // namespace scanloom
