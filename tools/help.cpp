#include "help.hpp"

#include <fmt/format.h>

#include "scanloom/base/text.hpp"
#include "scanloom/base/version.hpp"

namespace scanloom {
namespace {

constexpr size_t help_width = 100;
constexpr size_t help_column = 30;

/// A term, and beside it a description wrapped to the width.
std::string help_row(std::string_view term, std::string_view description, size_t column = help_column) {
  std::string rows;
  std::string line = fmt::format("  {}", term);
  for (const std::string_view word : split_words(description)) {
    const bool first = rows.empty() && line.size() == term.size() + 2;
    if (first ? line.size() + 2 > column : line.size() + 1 + word.size() > help_width) {
      rows += line + "\n";
      line.clear();
    }
    line.resize(std::max(line.size() + 1, column), ' ');
    line += word;
  }
  return rows + line + "\n";
}

std::string option_rows(const std::vector<const Option*>& options) {
  std::string rows;
  for (const Option* option : options) {
    // A long list of choices goes under the description, where it can wrap.
    const bool listed = option->value_name.size() > help_column && !option->choices.empty();
    const std::string term = fmt::format("{} {}{}", flag_names(*option), listed ? "NAME" : option->value_name,
                                         option->repeats ? " ..." : "");
    rows += help_row(trim(term), option->help + (listed ? ". One of: " + join(option->choices, ", ") : ""));
  }
  return rows;
}

}  // namespace

std::string flag_names(const Option& option) {
  return option.has_short_form ? fmt::format("-{},--{}", option.name[0], option.name) : "--" + option.name;
}

std::string command_help(const Command& command, const std::vector<const Option*>& own,
                         const std::vector<const Option*>& common) {
  const bool has_inputs = command.input_count != Command::Count::none;
  std::string text = fmt::format("{}\n\nUsage: scanloom {}{}{}{} [OPTIONS]\n\n", command.summary,
                                 command.name, has_inputs ? " " : "", command.inputs_name,
                                 command.output_count == Command::Count::one ? " -o PATH" : "");
  if (has_inputs) text += help_row(command.inputs_name, command.inputs_help);
  text += option_rows(own) + "\nEvery command:\n" + option_rows(common) + "\nExample:\n";
  for (const std::string_view line : split_lines(command.example))
    text += line.empty() ? "\n" : fmt::format("  {}\n", line);
  return text;
}

std::string program_help(const std::vector<const Command*>& commands) {
  std::string text =
      "Scanloom turns a game's raw art into engine-ready assets, and proves them right without a display.\n\n"
      "Usage: scanloom COMMAND [ARGUMENTS]\n\n";
  for (const Command* command : commands) text += help_row(command->name, command->summary, 15);
  return text +
         "\n`scanloom COMMAND --help` lists a command's options.\n"
         "Exit status: 0 done, 1 a verification failed, 2 wrong usage, 3 bad input or I/O.\n\n"
         "Example:\n  scanloom pcx2spr art -o sprites --save-palette game.pal\n";
}

std::string version_line() {
  return fmt::format("scanloom {}\n", version());
}

}  // namespace scanloom
