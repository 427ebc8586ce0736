#include "printing.hpp"
#include "scanloom/project/build_report.hpp"
#include "scanloom/project/check.hpp"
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
    return {{{.name = "", .errors = {error}}}};
  }
  Workers workers(flags.jobs);
  ProgressLine shown(flags);
  BuildResult built = build_project(project, workers, {flags.strict, false, &shown.progress});
  Outcome compared;
  if (built.status() <= Status::verification_failed)
    compared = check_goldens(project, built, workers, settings, {flags.strict, &shown.progress});
  Outcome whole =
      report_build(project, std::move(built), {.quiet = flags.quiet, .json = flags.json, .traces = true});
  std::ranges::move(compared.items, std::back_inserter(whole.items));
  return whole;
}

int run_check_tool(const Command& command, const std::vector<std::string>& arguments) {
  CheckSettings settings;
  Options options;
  settings.actions.declare(options);
  settings.comparing.declare(options);
  const std::optional<CommandLine> line = parse_command_line(command, options, arguments);
  if (!line) return 0;
  const auto loaded = load_project(line->inputs.empty() ? "" : line->inputs[0], line->common.out);
  const Project& project = *loaded;
  move_to_project(settings.actions.report, project);
  move_to_project(settings.actions.junit, project);
  return conclude(build_and_check(project, line->common, settings), line->common, project);
}

}  // namespace

Tool check_tool() {
  Command command = build_tool().command;
  command.name = "check";
  command.summary = "Build a project, and compare its golden steps' images with the stored ones";
  command.example = "scanloom check --report build/report.html\nscanloom check --update";
  return {command, run_check_tool};
}

}  // namespace scanloom
