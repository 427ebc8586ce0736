#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "command_line.hpp"
#include "scanloom/jobs/runner.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// Writes to stdout. A full disk or a closed pipe is an Error.
void print_out(std::string_view text);
/// Writes `scanloom: kind: text` to stderr.
void print_message(std::string_view kind, std::string_view message);

/// Writes the depfile, prints the results, warnings and errors in input order, and returns the exit status.
/// `output` is the command's `-o`.
int conclude(Outcome& outcome, const CommonFlags& flags, const Disk& disk, const std::string& output,
             const ProtectedFiles& protect = {});
/// The same for a project's run.
int conclude(Outcome outcome, const CommonFlags& flags, const Project& project);

/// A value that is never destroyed, for a result of many thousands of parts: freeing them would take a tenth
/// of a short run.
template <typename Value>
Value& kept_until_exit() {
  static auto* const value = new Value;
  return *value;
}

/// While it lives, shows how far long work is, when stderr is a terminal.
class ProgressLine {
 public:
  explicit ProgressLine(const CommonFlags& flags);
  ~ProgressLine();

  Progress progress;

 private:
  void show_until_done();

  std::mutex mutex_;
  std::condition_variable finished_;
  bool done_ = false;
  std::thread thread_;
};

}  // namespace scanloom
