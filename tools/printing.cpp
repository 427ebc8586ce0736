#include "printing.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "scanloom/base/path.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/jobs/conflicts.hpp"
#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {
namespace {

void print_err(const std::string& text) {
  // There is nowhere left to report a failure of this.
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

void write_depfile(const Outcome& outcome, const CommonFlags& flags, const Disk& disk,
                   const std::string& output) {
  std::vector<std::string> targets;
  if (!flags.depfile_target.empty() || names_a_file(output)) {
    targets.push_back(flags.depfile_target.empty() ? output : flags.depfile_target);
  }
  const Disk here;
  Outcome writer{{{.name = flags.depfile, .ran = true}}};
  writer.items[0].trace.written.push_back({.path = flags.depfile, .stamp = here.stamp(flags.depfile)});
  for (const Error& error : find_overwritten_inputs(writer, outcome)) throw Error(error);
  std::string rule = outcome.depfile(disk, targets);
  // A command that writes no file has only the depfile itself to stand for it.
  if (rule.starts_with(':')) rule = outcome.depfile(disk, {flags.depfile});
  write_whole_file(here, flags.depfile, as_bytes(rule));
}

}  // namespace

void print_out(std::string_view text) {
  if (!text.empty() &&
      (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)) {
    throw system_error("standard output", "write to it");
  }
}

void print_message(std::string_view kind, std::string_view text) {
  print_err(fmt::format("scanloom: {}: {}\n", kind, text));
}

int conclude(Outcome outcome, const CommonFlags& flags, const Disk& disk, const std::string& output) {
  try {
    if (!flags.depfile.empty() && outcome.status() <= Status::verification_failed) {
      write_depfile(outcome, flags, disk, output);
    }
  } catch (const Error& error) {
    outcome.items.push_back({.name = flags.depfile, .errors = {error}});
  }
  std::string text;
  for (const ItemOutcome& item : outcome.items) {
    if (!flags.quiet) {
      for (const std::string& warning : item.warnings) print_message("warning", warning);
    }
    for (const std::string& failure : item.report.failures) print_message("error", failure);
    for (const Error& error : item.errors) print_message("error", error.what());
    text += item.report.text;
  }
  if (outcome.status() != Status::done && !flags.json && disk.system_path(".") != ".")
    print_message("note", "relative paths above start from " + normal_path(disk.system_path(".")));
  print_out(flags.json ? outcome.document().dump() : text);
  return static_cast<int>(outcome.status());
}

ProgressLine::ProgressLine(const CommonFlags& flags) {
  if (!flags.quiet && ::isatty(STDERR_FILENO) != 0) thread_ = std::thread([this] { show_until_done(); });
}

ProgressLine::~ProgressLine() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    done_ = true;
  }
  finished_.notify_one();
  thread_.join();
}

void ProgressLine::show_until_done() {
  constexpr std::chrono::milliseconds tick(200);
  constexpr std::string_view clear_line = "\r\x1b[K";
  std::unique_lock lock(mutex_);
  int ticks = 0;
  while (!finished_.wait_for(lock, tick, [&] { return done_; })) {
    print_err(fmt::format("{}scanloom: {} of {} done, {:.1f} s", clear_line, progress.done.load(),
                          progress.total.load(), ++ticks * std::chrono::duration<double>(tick).count()));
  }
  if (ticks > 0) print_err(std::string(clear_line));
}

}  // namespace scanloom
