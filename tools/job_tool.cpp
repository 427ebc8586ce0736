#include "printing.hpp"
#include "scanloom/os/process.hpp"
#include "tool.hpp"

namespace scanloom {
namespace {

int run_job_tool(const Command& command, const std::vector<std::string>& arguments) {
  const std::unique_ptr<Job> job = command.make();
  Options options;
  job->declare(options);
  const std::optional<CommandLine> line = parse_command_line(command, options, arguments);
  if (!line) return 0;
  job->inputs = line->inputs;
  job->output = line->output;
  job->narrow_options = options.narrow();

  const CommonFlags& flags = line->common;
  const Disk disk;
  const auto run = [&] {
    Workspace workspace(disk, flags.out.empty() ? "build" : flags.out);
    Workers workers(flags.jobs, start_thread_aside);
    ProgressLine shown(flags);
    return run_job(*job, workspace, workers, {.strict = flags.strict, .progress = &shown.progress});
  };
  return conclude(kept_until_exit<Outcome>() = run(), flags, disk, line->output);
}

}  // namespace

Tool job_tool(const Command& command) {
  return {command, run_job_tool};
}

}  // namespace scanloom
