#include "scanloom/project/state_store.hpp"

#include <algorithm>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/os/staged_file.hpp"
#include "scanloom/project/state_move.hpp"

namespace scanloom {
namespace {

constexpr std::string_view state_prefix = ".scanloom-state-";
constexpr size_t state_name_digits = 8;

/// Projects that share an output folder each keep a state of their own, named for the way from it to them.
std::string state_file_for(const Project& project, const std::string& real_out) {
  const std::string way = way_between(real_out, project.disk.real_entry(project.file));
  return join_path(project.out,
                   std::string(state_prefix) + hash_of(as_bytes(way)).hex().substr(0, state_name_digits));
}

std::string journal_of(const std::string& state_file) {
  return state_file + ".journal";
}

}  // namespace

StateStore::StateStore(const Project& project)
    : project_(project),
      origin_{project.disk.real_entry(project.file), project.real_out},
      state_file_(state_file_for(project, project.real_out)) {}

std::optional<BuildState> StateStore::read_state(const std::string& file) const {
  const Disk& disk = project_.disk;
  if (disk.stamp(file).kind != FileKind::file && disk.stamp(journal_of(file)).kind != FileKind::file)
    return std::nullopt;
  BuildState state{.program = "", .out = project_.out};
  try {
    state = decode_build_state(disk.read(file));
  } catch (const Error&) {
    // Absent or damaged: everything is built again.
  }
  if (disk.stamp(journal_of(file)).kind == FileKind::file)
    state.journal = decode_journal(disk.read(journal_of(file)), state.origin.has_value());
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
  const bool interrupted = project_.disk.stamp(journal_of(file)).kind != FileKind::absent;
  if (moved) move_state(state, project_);
  std::ranges::move(std::exchange(state.journal, {}), std::back_inserter(state.orphans));
  if (!writing || !(moved || interrupted)) return state;
  save(state);
  if (file != state_file_) {
    project_.disk.remove_file(journal_of(file));
    project_.disk.remove_file(file);
  }
  return state;
}

void StateStore::journal(const std::vector<Output>& outputs) {
  if (outputs.empty()) return;
  const std::string file = journal_of(state_file_);
  const std::lock_guard lock(mutex_);
  if (!journal_.is_open()) journal_ = project_.disk.open_to_append(file);
  if (!journal_.write_all(encode_journal_entries(outputs))) throw system_error(file, "write it");
}

void StateStore::save(BuildState& state) {
  state.origin = origin_;
  state.out = project_.out;
  write_whole_file(project_.disk, state_file_, encode_build_state(state));
  journal_.close();
  project_.disk.remove_file(journal_of(state_file_));
}

}  // namespace scanloom
