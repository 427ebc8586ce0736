#include <fmt/format.h>

#include <algorithm>

#include "help.hpp"
#include "printing.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/platform.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/os/process.hpp"
#include "scanloom/workspace/staged_file.hpp"
#include "tool.hpp"

namespace scanloom {
namespace {

std::vector<Tool> all_tools() {
  std::vector<Tool> tools;
  for (const Command& command : job_commands()) tools.push_back(job_tool(command));
  tools.insert(tools.end(), {init_tool(), build_tool(), check_tool(), schema_tool()});
  return tools;
}

int run_tool(const Tool& tool, const std::vector<std::string>& arguments) {
  try {
    return tool.run(tool.command, arguments);
  } catch (const Error& error) {
    if (!error.is_usage()) throw;
    throw Error::usage(fmt::format("{} (see `scanloom {} --help`)", error.what(), tool.command.name));
  }
}

/// `words` starts with the program's name. A link named `pcx2spr` or `scanloom-render` is that command.
int run_program(std::vector<std::string> words) {
  const std::vector<Tool> tools = all_tools();
  std::vector<const Command*> commands;
  std::vector<std::string_view> names;
  for (const Tool& tool : tools) {
    commands.push_back(&tool.command);
    names.push_back(tool.command.name);
  }
  words[0] = on_windows ? lower_case(file_stem(words[0])) : file_name(words[0]);
  if (words[0].starts_with("scanloom-")) words[0].erase(0, words[0].find('-') + 1);
  if (std::ranges::count(names, words[0]) == 0) words.erase(words.begin());
  if (words.empty()) throw Error::usage("no command is given\n\n" + program_help(commands));
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};

  for (const Tool& tool : tools) {
    if (tool.command.name == words[0]) return run_tool(tool, {words.begin() + 1, words.end()});
  }
  const bool help = words[0] == "--help" || words[0] == "-h" || words[0] == "help";
  if (!help && words[0] != "--version") {
    throw Error::usage(fmt::format("unknown command \"{}\"", words[0]))
        .hint(words[0].starts_with('-') ? "the command comes before its options" : suggest(words[0], names));
  }
  print_out(help ? program_help(commands) : version_line());
  return 0;
}

}  // namespace
}  // namespace scanloom

int main(int count, char** words) {
  using scanloom::Status;
  try {
    scanloom::keep_freed_memory();
    scanloom::allow_unnamed_files();
    scanloom::handle_signals(scanloom::abandon_staged_files);
    return scanloom::run_program(scanloom::program_arguments(count, words));
  } catch (const scanloom::Error& error) {
    scanloom::print_message("error", error.what());
    return static_cast<int>(error.is_usage() ? Status::wrong_usage : Status::bad_input);
  } catch (const std::exception& fault) {
    scanloom::print_message("error", fault.what());
    return static_cast<int>(Status::bad_input);
  }
}
