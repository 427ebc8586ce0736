#pragma once

#include <string>
#include <vector>

#include "scanloom/jobs/job.hpp"
#include "scanloom/os/process.hpp"

namespace scanloom {

/// The flags that every command takes.
struct CommonFlags {
  int jobs = processor_count();
  bool json = false;
  bool strict = false;
  bool quiet = false;
  std::string depfile;
  std::string depfile_target;
  std::string out;

  void declare(Options& options);
};

struct CommandLine {
  std::vector<std::string> inputs;
  std::string output;
  CommonFlags common;
};

/// Sets `options` from a command's arguments. Returns nothing when it has printed the help or the version.
std::optional<CommandLine> parse_command_line(const Command& command, const Options& options,
                                              const std::vector<std::string>& arguments);

}  // namespace scanloom
