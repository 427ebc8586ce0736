#pragma once

#include "scanloom/jobs/job.hpp"

namespace scanloom {

/// A command as the program runs it: arguments in, report printed, exit status out.
struct Tool {
  Command command;
  int (*run)(const Command& command, const std::vector<std::string>& arguments);
};

/// Any command that is one job.
Tool job_tool(const Command& command);

Tool init_tool();
Tool build_tool();
Tool check_tool();
Tool schema_tool();

}  // namespace scanloom
