#include "printing.hpp"

#include <fmt/format.h>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/jobs/batch.hpp"
#include "scanloom/jobs/depfile.hpp"
#include "scanloom/os/process.hpp"

namespace scanloom {
namespace {

bool shows_color() {
  return is_stderr_a_terminal() && environment_variable("NO_COLOR").value_or("").empty() &&
         environment_variable("TERM") != "dumb";
}

/// A name from a file must not move the terminal's cursor or change its colours.
std::string with_controls_shown(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const bool control = static_cast<uint8_t>(c) < ' ' && c != '\n' && c != '\t';
    shown += control ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return shown;
}

/// Empty when every name is UTF-8.
std::string first_garbled_name(const Outcome& outcome) {
  for (const ItemOutcome& item : outcome.items) {
    for (const Observation& seen : item.trace.seen) {
      if (!is_utf8(seen.path)) return seen.path;
    }
    for (const Output& made : item.trace.written) {
      if (!is_utf8(made.path)) return made.path;
    }
  }
  return "";
}

void warn_of_garbled_name(const Outcome& outcome, Diagnostics& diagnostics) {
  const std::string garbled = first_garbled_name(outcome);
  if (garbled.empty()) return;
  if (const auto warning = garbled_name_warning(garbled, outcome.document().dump(), "the --json result"))
    diagnostics.warn(*warning);
}

/// What is written once the job is done, as one more item.
ItemOutcome finish_outputs(const Outcome& outcome, const CommonFlags& flags, const Disk& disk,
                           const std::string& output, const ProtectedFiles& protect) {
  ItemOutcome item{.name = flags.depfile};
  Diagnostics diagnostics;
  try {
    if (flags.json) warn_of_garbled_name(outcome, diagnostics);
    if (flags.depfile.empty() && !flags.depfile_target.empty())
      diagnostics.warn("--depfile-target changes nothing without --depfile");
    if (!flags.depfile.empty() && outcome.status() <= Status::verification_failed) {
      const std::string& target =
          flags.depfile_target.empty() && names_a_file(output) ? output : flags.depfile_target;
      save_depfile(outcome, disk, flags.depfile, target, protect, diagnostics);
    }
  } catch (const Error& error) {
    item.errors.push_back(error);
  }
  item.add_warnings(diagnostics.warnings(), flags.strict);
  return item;
}

}  // namespace

void print_out(std::string_view text) {
  if (!text.empty() && !write_stdout(text)) throw system_error("standard output", "write to it");
}

void print_message(std::string_view kind, std::string_view message) {
  const std::string text = with_controls_shown(message);
  static const bool colored = shows_color();
  if (!colored || kind == "note") return write_stderr(fmt::format("scanloom: {}: {}\n", kind, text));
  write_stderr(fmt::format("scanloom: {}:", kind), kind == "error" ? TextColor::red : TextColor::yellow);
  write_stderr(fmt::format(" {}\n", text));
}

int conclude(Outcome& outcome, const CommonFlags& flags, const Disk& disk, const std::string& output,
             const ProtectedFiles& protect) {
  outcome.items.push_back(finish_outputs(outcome, flags, disk, output, protect));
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

int conclude(Outcome outcome, const CommonFlags& flags, const Project& project) {
  return conclude(outcome, flags, project.disk, "", project.protected_files());
}

ProgressLine::ProgressLine(const CommonFlags& flags) {
  if (!flags.quiet && is_stderr_a_terminal()) thread_ = std::thread([this] { show_until_done(); });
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
  std::unique_lock lock(mutex_);
  // Each line is as long as the last or longer, so it covers that one without the escapes that old consoles
  // lack.
  std::string line;
  for (int ticks = 1; !finished_.wait_for(lock, tick, [&] { return done_; }); ++ticks) {
    line = fmt::format("scanloom: {} of {} done, {:.1f} s", progress.done.load(), progress.total.load(),
                       ticks * std::chrono::duration<double>(tick).count());
    write_stderr("\r" + line);
  }
  if (!line.empty()) write_stderr("\r" + std::string(line.size(), ' ') + "\r");
}

}  // namespace scanloom
