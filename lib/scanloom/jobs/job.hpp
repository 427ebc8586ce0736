#pragma once

// A job is one command. plan() lists its items, and the runner does the rest for every job alike: threads,
// error reports, atomic writes, --json, depfiles and per-file rebuilds.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/json.hpp"
#include "scanloom/jobs/options.hpp"
#include "scanloom/load/loader.hpp"
#include "scanloom/model/grid.hpp"

namespace scanloom {

/// What an item has to say besides its files and warnings.
struct Report {
  /// Whole lines for stdout. Commands that make files say nothing here unless there is a result to read.
  std::string text;
  /// Keys for the `--json` document. Arrays under one key are joined across items.
  Json json = Json::object();
  /// Verifications that failed, each naming its file: exit status 1. The item's files are still written.
  std::vector<std::string> failures;
  /// A short finding for Plan::next. Builds store it, and so skip the item while its inputs stand.
  std::string note;
};

/// All that plan() or one item may touch.
struct Context {
  Files& files;
  Loader& loader;
  Workers& workers;
  /// A warning given here starts with its file's name.
  Diagnostics& diagnostics;
  Report& report;
};

/// A unit of work that succeeds or fails alone.
struct Item {
  /// Unique in its plan, and the file of any Error that names none. Usually the input's path.
  std::string name;
  std::function<void(Context&)> run;
  /// Everything that `run` took from plan(), beyond `name` and the options. A build redoes the item when the
  /// key or a file that `run` read changes. Without a key, also when anything that plan() saw changes.
  std::optional<std::string> key = {};
  /// The items of the round before whose notes it was planned from; empty for all of them.
  std::vector<std::string> follows = {};
};

/// The note of an item that succeeded.
struct Note {
  std::string item;
  std::string text;
};

struct Plan {
  std::vector<Item> items;
  /// Plans a further round from this one's notes. If it throws, the job writes nothing.
  std::function<Plan(Context&, const std::vector<Note>&)> next = {};
};

class Job {
 public:
  virtual ~Job() = default;
  /// Binds the job's own options to its members.
  virtual void declare(Options& options) = 0;
  /// Checks that the options go together (Error::usage) and lists the items. It writes nothing.
  /// The job outlives the items; the context does not.
  virtual Plan plan(Context& context) = 0;
  /// What lies under the pixels that are set in `changed`, in one frame of the output `path`: a line for each
  /// cause. The job need not have been planned.
  virtual std::vector<std::string> explain(Context& /*context*/, const std::string& /*path*/,
                                           const Grid<uint8_t>& /*changed*/, int /*frame*/) const {
    return {};
  }

  /// The one palette file of all the SPRs that it writes; empty when there is none.
  [[nodiscard]] virtual std::string spr_palette() const { return ""; }

  /// The positional arguments, and `-o` (empty when not given). Both are set before plan().
  std::vector<std::string> inputs;
  std::string output;
  /// As Options::narrow gives them. The runner warns of those that no item needed.
  std::vector<NarrowOption> narrow_options;
};

struct Command {
  /// Whether an argument is taken, and how many.
  enum class Count { none, optional, one, two, any, some };

  std::string_view name;
  /// One line, for the list of commands.
  std::string_view summary;
  /// Whole command lines, one a line.
  std::string_view example;
  /// Such as `INPUT...`, and what they are.
  std::string_view inputs_name;
  std::string_view inputs_help;
  Count input_count = Count::some;
  /// What `-o` names. `none`, `optional` or `one`.
  std::string_view output_help;
  Count output_count = Count::one;
  std::function<std::unique_ptr<Job>()> make;
};

/// Every command that can be a project's step. Each `NAME_job.cpp` in `commands/` defines `Command
/// NAME_command()`.
const std::vector<Command>& job_commands();

/// The least and the most arguments that a count allows.
std::pair<size_t, size_t> count_range(Command::Count count);

/// Throws a usage Error unless the command takes this many inputs, and has its output if it needs one.
/// `output_name` is how the user spells the output.
void check_arguments(const Command& command, const std::vector<std::string>& inputs,
                     const std::string& output, std::string_view output_name);

}  // namespace scanloom
