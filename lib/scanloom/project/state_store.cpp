#include "scanloom/project/state_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/os/process.hpp"
#include "scanloom/project/build_state.hpp"
#include "scanloom/project/project_file.hpp"
#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {
namespace {

// What a state is worth once the project or its output folder has been moved, copied or renamed.

/// `path`, which is in `from`, as it would be in `to`.
std::string rebased(const std::string& path, const std::string& from, const std::string& to) {
  return path == from
             ? to
             : join_path(to, path.substr(from == "." ? 0 : from.size() + (from.ends_with('/') ? 0 : 1)));
}

/// An identity is "tool output number".
std::string moved_identity(const std::string& identity, const std::string& old_out, const std::string& out) {
  const size_t start = identity.find(' ') + 1;
  const size_t end = identity.rfind(' ');
  if (start == 0 || end < start) return identity;
  const std::string output = identity.substr(start, end - start);
  if (!is_at_or_under(normal_path(output), old_out)) return identity;
  return identity.substr(0, start) + rebased(normal_path(output), old_out, out) +
         (output.ends_with('/') ? "/" : "") + identity.substr(end);
}

bool is_taken_over(const Origin& origin, const Project& project) {
  return origin.project == project.disk.real_entry(project.file) ||
         project.disk.stat(origin.project).kind == FileKind::absent;
}

class StateMove {
 public:
  StateMove(BuildState& state, const Project& project)
      : state_(state),
        project_(project),
        disk_(project.disk),
        root_(disk_.real(".")),
        taken_over_(state.origin && is_taken_over(*state.origin, project)) {}

  void run() {
    // The journal of version 1 names its files from the output folder.
    for (Output& output : state_.journal) {
      if (!state_.origin) output.path = disk_.canonical(lexical_path(join_path(state_.out, output.path)));
    }
    move_outputs(state_.journal);
    move_outputs(state_.orphans);
    for (StepRecord& step : state_.steps) {
      step.identity = moved_identity(step.identity, state_.out, project_.out);
      for (ItemOutcome& item : step.outcome.items) {
        move_outputs(item.trace.written);
        for (Observation& seen : item.trace.seen) seen.place = state_.origin ? moved_place(seen.place) : "";
      }
    }
    // Outputs refer to other files by relative paths, which hold only if all of them moved as one.
    if (!moved_as_one_ || state_.out != project_.out) state_.program.clear();
  }

 private:
  [[nodiscard]] std::string moved_place(const std::string& place) {
    const Origin& origin = state_.origin.value();
    std::string with_project =
        lexical_path(join_path(root_, relative_path(parent_folder(origin.project), place)));
    if (!is_at_or_under(place, origin.out)) return with_project;
    std::string with_out = rebased(place, origin.out, project_.real_out);
    moved_as_one_ &= with_out == with_project;
    return with_out;
  }

  /// Returns whether the output is still this project's.
  bool move_output(Output& output) {
    const std::string spelled = output.path;
    const bool in_out = is_under(spelled, state_.out);
    if (in_out) output.path = rebased(spelled, state_.out, project_.out);
    if (!state_.origin) {
      // Version 1 did not record where the project was, so beyond it only a step's own claim is proof.
      output.place = disk_.real(output.path);
      return is_under(output.place, root_) || is_under(output.place, project_.real_out) ||
             std::ranges::any_of(project_.steps,
                                 [&](const Step& step) { return step.expects(output.place); });
    }
    const std::string place = moved_place(output.place);
    if (!in_out && is_absolute(spelled))
      output.path = disk_.canonical(relative_path(parent_folder(state_.origin->project), spelled));
    const Location now = disk_.locate(output.path);
    if (place != output.place && now.place == place &&
        (now.stat.kind == FileKind::file || !is_absolute(spelled))) {
      output.place = place;
      return true;
    }
    if (now.place != output.place) output.path = spelled;
    moved_as_one_ &= place == output.place && taken_over_;
    return taken_over_;
  }

  void move_outputs(std::vector<Output>& outputs) {
    std::vector<Output> kept;
    for (Output& output : outputs) {
      if (move_output(output)) kept.push_back(std::move(output));
    }
    outputs = std::move(kept);
  }

  BuildState& state_;
  const Project& project_;
  const Disk& disk_;
  std::string root_;
  /// Whether the project that made the state is this one, or is gone.
  bool taken_over_;
  bool moved_as_one_ = true;
};

/// Whether a state under another name is this project's: it names the same project file, or one that is gone
/// and that had a step of this one.
bool was_moved_here(const BuildState& state, const Project& project) {
  if (!state.origin) return false;
  const Origin& origin = *state.origin;
  if (origin.project == project.disk.real_entry(project.file)) return true;
  // The output folder may have been copied too, with a whole tree.
  const std::string beside = join_path(project.real_out, relative_path(origin.out, origin.project));
  if (project.disk.stat(lexical_path(beside)).kind != FileKind::absent) return false;
  return std::ranges::any_of(state.steps, [&](const StepRecord& record) {
    const std::string identity = moved_identity(record.identity, state.out, project.out);
    return std::ranges::count(project.steps, identity, &Step::identity) > 0;
  });
}

/// Points a state at the files that came along. An output that stayed behind is forgotten if the project that
/// made it is still there, and so is never removed by a copy.
void move_state(BuildState& state, const Project& project) {
  StateMove(state, project).run();
}

constexpr std::string_view state_prefix = ".scanloom-state-";
constexpr size_t state_name_digits = 8;

/// Projects that share an output folder each keep a state of their own, named for the way from it to them.
std::string state_file_for(const Project& project, const std::string& real_out) {
  const std::string way = relative_path(real_out, project.disk.real_entry(project.file));
  return join_path(project.out,
                   std::string(state_prefix) + hash_of(as_bytes(way)).hex().substr(0, state_name_digits));
}

std::string journal_of(const std::string& state_file) {
  return state_file + ".journal";
}

std::string stamp_of(const std::string& state_file) {
  return state_file + ".stamp";
}

/// All besides files that decides whether a build has something to do.
Hash stamp_key(const Project& project, const std::string& program) {
  std::string facts = fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", program, project.location.place,
                                  project.disk.real_entry(project.file), project.out, project.real_out,
                                  project.real_golden, project.guards_goldens());
  for (const Step& step : project.steps)
    facts += fmt::format("\n{} {} {}", step.identity, step.options.hex(), step.inputs.hex());
  return hash_of(as_bytes(facts));
}

}  // namespace

StateStore::StateStore(const Project& project)
    : project_(project),
      origin_{project.disk.real_entry(project.file), project.real_out},
      state_file_(state_file_for(project, project.real_out)) {}

std::optional<BuildState> StateStore::read_state(const std::string& file) const {
  const Disk& disk = project_.disk;
  const FileStat stored = disk.stat(file);
  const bool has_journal = disk.stat(journal_of(file)).kind == FileKind::file;
  if (stored.kind != FileKind::file && !has_journal) return std::nullopt;
  BuildState state{.program = "", .out = project_.out};
  // The file and its records.
  prepare_memory(4 * stored.size);
  try {
    state = decode_build_state(disk.read(file));
  } catch (const Error&) {
    // Absent or damaged: everything is built again.
  }
  if (has_journal) state.journal = decode_journal(disk.read(journal_of(file)), state.origin.has_value());
  return state;
}

std::optional<BuildState> StateStore::find_moved_state(std::string& file) const {
  // A state of version 1 is named for the output folder as it is spelled.
  file = state_file_for(project_, project_.disk.absolute(project_.out));
  if (std::optional<BuildState> state = read_state(file); state && !state->origin) return state;
  std::vector<std::string> names = project_.disk.names_starting(project_.out, state_prefix);
  std::ranges::sort(names);
  for (const std::string& name : names) {
    if (name.size() != state_prefix.size() + state_name_digits) continue;
    file = join_path(project_.out, name);
    if (std::optional<BuildState> state = read_state(file); state && was_moved_here(*state, project_))
      return state;
  }
  file = state_file_;
  return std::nullopt;
}

BuildState StateStore::load(bool writing) {
  std::string file = state_file_;
  std::optional<BuildState> found = read_state(file);
  if (!found) found = find_moved_state(file);
  BuildState state = std::move(found).value_or(BuildState{.program = "", .out = project_.out});
  const bool moved = state.origin != origin_ || state.out != project_.out;
  const bool interrupted = project_.disk.stat(journal_of(file)).kind != FileKind::absent;
  if (moved) move_state(state, project_);
  std::ranges::move(std::exchange(state.journal, {}), std::back_inserter(state.orphans));
  if (!writing || !(moved || interrupted)) return state;
  save(state);
  if (file != state_file_) {
    project_.disk.remove_file(journal_of(file));
    project_.disk.remove_file(stamp_of(file));
    project_.disk.remove_file(file);
  }
  return state;
}

void StateStore::journal(const std::vector<Output>& outputs) {
  if (outputs.empty()) return;
  const std::string file = journal_of(state_file_);
  const std::lock_guard lock(mutex_);
  if (!journal_) journal_ = project_.disk.open_to_append(file);
  if (!journal_->write(encode_journal_entries(outputs))) throw system_error(file, "write it");
}

void StateStore::save(BuildState& state) {
  state.origin = origin_;
  state.out = project_.out;
  // Emptied and not removed, so that the same build always leaves the same files.
  write_whole_file(project_.disk, stamp_of(state_file_), {});
  write_whole_file(project_.disk, state_file_, encode_build_state(state));
  journal_.reset();
  project_.disk.remove_file(journal_of(state_file_));
}

void StateStore::stamp(const BuildState& state) const {
  Trace own;
  for (const std::string& file : {state_file_, journal_of(state_file_)}) {
    const Location found = project_.disk.locate(file);
    own.seen.push_back({.path = file, .stat = found.stat, .settled = true, .place = found.place});
  }
  if (const std::optional<Bytes> bytes =
          encode_build_stamp(stamp_key(project_, state.program), state.steps, own))
    write_whole_file(project_.disk, stamp_of(state_file_), *bytes);
}

std::optional<std::vector<Outcome>> StateStore::check_stamp(const std::string& program,
                                                            const Workspace& workspace,
                                                            Workers& workers) const {
  const std::string file = stamp_of(state_file_);
  if (project_.disk.stat(file).kind != FileKind::file) return std::nullopt;
  try {
    return check_build_stamp(project_.disk.read(file), stamp_key(project_, program), workspace, workers);
  } catch (const Error&) {
    // If it is a folder that cannot be listed now, the build will report that.
    return std::nullopt;
  }
}

}  // namespace scanloom
