#include "printing.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/os/process.hpp"
#include "scanloom/project/build_report.hpp"
#include "scanloom/project/check/check.hpp"
#include "scanloom/project/output_folder.hpp"
#include "tool.hpp"

namespace scanloom {
namespace {

/// Paths on the command line start from the current folder, and the project's from its own.
void move_to_project(std::string& path, const Project& project) {
  const Disk here;
  if (!path.empty() && here.absolute(".") != project.disk.absolute(".")) path = here.absolute(path);
}

Outcome build_and_check(const Project& project, const CommonFlags& flags, const CheckSettings& settings) {
  std::optional<OutputLock> lock;
  try {
    check_can_be_checked(project);
    lock.emplace(project);
  } catch (const Error& error) {
    report_stopped_check(project.disk, error, settings.actions);
    return {{{.name = "", .errors = {error}}}};
  }
  Workers workers(flags.jobs, start_thread_aside);
  ProgressLine shown(flags);
  BuildResult built = build_project(project, workers, {flags.strict, false, &shown.progress});
  Outcome compared = check_goldens(project, built, workers, settings, {flags.strict, &shown.progress});
  if (const std::vector<Error>& refused = compared.items.front().errors; !refused.empty())
    report_stopped_check(project.disk, refused.front(), settings.actions);
  Outcome whole = report_build(project, built, {.quiet = flags.quiet, .json = flags.json, .traces = true});
  std::ranges::move(compared.items, std::back_inserter(whole.items));
  return whole;
}

std::string check_command_line(const CommandLine& line) {
  std::string command = "scanloom check";
  for (const std::string& project : line.inputs)
    command += " " + shell_word(project.starts_with('-') ? "./" + project : project);
  return line.common.out.empty() ? command : command + " --out=" + shell_word(line.common.out);
}

int run_check_tool(const Command& command, const std::vector<std::string>& arguments) {
  CheckSettings settings;
  Options options;
  settings.actions.declare(options);
  settings.comparing.declare(options);
  const std::optional<CommandLine> line = parse_command_line(command, options, arguments);
  if (!line) return 0;
  std::unique_ptr<Project> loaded;
  try {
    loaded = load_project(line->inputs.empty() ? "" : line->inputs[0], line->common.out);
  } catch (const Error& error) {
    report_stopped_check(Disk(), error, settings.actions);
    throw;
  }
  settings.command = check_command_line(*line);
  const Project& project = *loaded;
  move_to_project(settings.actions.report, project);
  move_to_project(settings.actions.junit, project);
  return conclude(build_and_check(project, line->common, settings), line->common, project);
}

}  // namespace

Tool check_tool() {
  Command command = build_tool().command;
  command.name = "check";
  command.summary = "Build a project, and compare its golden steps' outputs with the stored ones";
  command.example =
      "scanloom check --report build/report.html\nscanloom check --update --only shots/title.png";
  return {command, run_check_tool};
}

}  // namespace scanloom
