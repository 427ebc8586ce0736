#include "printing.hpp"
#include "scanloom/os/process.hpp"
#include "scanloom/project/build_report.hpp"
#include "scanloom/project/output_folder.hpp"
#include "scanloom/project/watch.hpp"
#include "tool.hpp"

namespace scanloom {
namespace {

Outcome build_once(const Project& project, const CommonFlags& flags, const BuildReportSettings& report,
                   BuildResult& result) {
  Workers workers(flags.jobs, start_thread_aside);
  ProgressLine shown(flags);
  std::optional<OutputLock> lock;
  if (!report.dry_run) lock.emplace(project);
  result = build_project(project, workers,
                         {flags.strict, report.dry_run, &shown.progress, report.json || report.traces});
  return report_build(project, result, report);
}

[[noreturn]] void build_on_every_save(const std::string& path, const CommonFlags& flags,
                                      const BuildReportSettings& report) {
  for (;;) {
    WatchList watched;
    try {
      const auto project = load_project(path, flags.out);
      BuildResult result;
      Outcome outcome = build_once(*project, flags, report, result);
      watched.add(*project, outcome);
      conclude(std::move(outcome), flags, *project);
    } catch (const Error& error) {
      print_message("error", error.what());
    }
    const Disk here;
    watched.add(here, project_file_at(here, path));
    watched.wait_for_change();
  }
}

int run_build_tool(const Command& command, const std::vector<std::string>& arguments) {
  BuildReportSettings report;
  bool watch = false;
  Options options;
  options.flag("explain", report.explain, "Say why each output was rebuilt or removed");
  options.flag("dry-run", report.dry_run, "Say what would be rebuilt and removed, and write nothing");
  options.flag("watch", watch, "Build again whenever an input is saved, until Ctrl-C");
  const std::optional<CommandLine> line = parse_command_line(command, options, arguments);
  if (!line) return 0;
  CommonFlags flags = line->common;
  report.quiet = flags.quiet;
  report.json = flags.json;
  if (report.dry_run) flags.depfile.clear();
  report.traces = watch || !flags.depfile.empty();
  const std::string path = line->inputs.empty() ? "" : line->inputs[0];
  if (watch) build_on_every_save(path, flags, report);
  const auto project = load_project(path, flags.out);
  return conclude(build_once(*project, flags, report, kept_until_exit<BuildResult>()), flags, *project);
}

}  // namespace

Tool build_tool() {
  return {{.name = "build",
           .summary = "Run a project's steps, redoing only what changed",
           .example = R"(scanloom build
scanloom build game/scanloom.json --out /tmp/assets --explain

A project. Each step is a command line spelled as JSON, and `check` compares the golden ones:
{ "steps": [
    { "tool": "pcx2spr", "inputs": ["art"], "output": "$out/sprites", "save-palette": "$out/game.pal" },
    { "tool": "render", "inputs": ["title.json"], "output": "$out/title.png", "golden": true } ] })",
           .inputs_name = "[PROJECT]",
           .inputs_help = "A project file, or a folder with a scanloom.json (default: the current one)",
           .input_count = Command::Count::optional,
           .output_help = "",
           .output_count = Command::Count::none,
           .make = {}},
          run_build_tool};
}

}  // namespace scanloom
