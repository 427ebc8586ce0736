// The one file that includes CLI11. It splits the arguments; our own setters read the values.

#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "help.hpp"
#include "printing.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/platform.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/jobs/job.hpp"

namespace scanloom {
namespace {

using Count = Command::Count;

std::vector<const Option*> all_options(const std::vector<const Options*>& groups) {
  std::vector<const Option*> all;
  for (const Options* group : groups) {
    for (const Option& option : group->all()) all.push_back(&option);
  }
  return all;
}

void add_to_parser(CLI::App& parser, const Option& option) {
  if (option.type == Option::Type::flag) {
    parser.add_flag(flag_names(option))->disable_flag_override();
  } else {
    parser.add_option(flag_names(option))->expected(1)->allow_extra_args(false)->take_all();
  }
}

void set_from_parser(const CLI::App& parser, const Option& option) {
  const std::string flag = "--" + option.name;
  const std::vector<std::string>& values = parser.get_option(flag)->results();
  if (values.size() > 1 && !option.repeats && option.type != Option::Type::flag) {
    throw Error::usage(flag + " is given more than once");
  }
  try {
    for (const std::string& value : values) option.set(value);
  } catch (const Error& error) {
    throw Error::usage(error.what()).at(flag);
  }
}

/// CLI11 would take the next word for the value of `--output=`, as `--output=$UNSET` leaves it.
void check_values_are_given(const std::vector<std::string>& arguments,
                            const std::vector<const Option*>& options) {
  for (const std::string& word : arguments) {
    if (word == "--") return;
    for (const Option* option : options) {
      if (word == "--" + option->name + "=")
        throw Error::usage(fmt::format("--{} has an empty value", option->name));
      const std::string names = flag_names(*option);
      if (&word == &arguments.back() && option->type != Option::Type::flag &&
          std::ranges::count(split(names, ','), word) > 0)
        throw Error::usage(fmt::format("--{} needs a value", option->name));
    }
  }
}

/// On Windows `"my art\" -o out` arrives as one word, `my art" -o out`. PowerShell completes folders so.
void check_quotes_are_closed(const std::vector<std::string>& arguments) {
  for (const std::string& word : arguments) {
    if (on_windows && std::ranges::count(word, '"') == 1)
      throw Error::usage("this argument holds a stray quote: " + word)
          .hint("leave out the \\ before a closing quote");
  }
}

/// What CLI11 did not take is the inputs, unless it looks like a flag before any `--`.
std::vector<std::string> inputs_among(const std::vector<std::string>& rest,
                                      const std::vector<const Option*>& options) {
  std::vector<std::string> inputs;
  bool flags_ended = false;
  for (const std::string& word : rest) {
    if (word == "--" && !flags_ended) {
      flags_ended = true;
    } else if (flags_ended || !word.starts_with('-')) {
      if (word.empty()) throw Error::usage("an argument is empty").hint("is a variable not set?");
      inputs.push_back(portable_path(word));
    } else {
      std::vector<std::string> flags;
      flags.reserve(options.size());
      for (const Option* option : options) flags.push_back("--" + option->name);
      throw Error::usage("unknown option " + word)
          .hint(suggest(split(word, '=')[0], {flags.begin(), flags.end()}));
    }
  }
  return inputs;
}

}  // namespace

void CommonFlags::declare(Options& options) {
  options.integer("jobs", jobs, 1, 1024, "Threads to use (default: one for each processor)");
  options.allow_short_form();
  options.flag("json", json, "Print one JSON result on stdout");
  options.flag("strict", strict, "Treat a warning as an error");
  options.flag("quiet", quiet, "Print only errors and results that were asked for");
  options.allow_short_form();
  options.output_path("depfile", "FILE", depfile, "List every file read, in Make's syntax");
  options.text("depfile-target", "NAME", depfile_target,
               "The depfile's target (default: the -o file, else every output)");
  options.output_path("out", "DIR", out,
                      "The folder that $out/ stands for (default: the project's, or build)");
}

std::optional<CommandLine> parse_command_line(const Command& command, const Options& options,
                                              const std::vector<std::string>& arguments) {
  CommandLine line;
  bool help = false;
  bool version = false;
  Options output;
  if (command.output_count != Count::none) {
    output.output_path("output", "PATH", line.output, command.output_help);
    output.allow_short_form();
  }
  Options common;
  line.common.declare(common);
  common.flag("help", help, "Print this help");
  common.allow_short_form();
  common.flag("version", version, "Print the version");
  const std::vector<const Option*> all = all_options({&output, &options, &common});

  check_quotes_are_closed(arguments);
  check_values_are_given(arguments, all);
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option* option : all) add_to_parser(parser, *option);
  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Error& fault) {
    throw Error::usage(fault.what());
  }
  for (const Option* option : all) set_from_parser(parser, *option);
  if (help || version) {
    print_out(help ? command_help(command, all_options({&output, &options}), all_options({&common}))
                   : version_line());
    return std::nullopt;
  }
  line.inputs = inputs_among(parser.remaining(), all);
  check_arguments(command, line.inputs, line.output, "-o");
  return line;
}

}  // namespace scanloom
