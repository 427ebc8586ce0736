#include "scanloom/project/state_store.hpp"

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {
namespace {

/// Points the state of a copied or moved output folder at the files in the new one.
void move_outputs(BuildState& state, const std::string& out) {
  const auto move_all = [&](std::vector<Output>& outputs) {
    for (Output& output : outputs) {
      if (!is_under(output.path, state.out)) continue;
      output.path = join_path(out, output.path.substr(state.out == "." ? 0 : state.out.size() + 1));
    }
  };
  move_all(state.orphans);
  for (StepRecord& step : state.steps) {
    for (ItemOutcome& item : step.outcome.items) move_all(item.trace.written);
  }
  state.program.clear();
}

}  // namespace

// Projects that share an output folder each keep a state of their own, named for the way from it to them.
StateStore::StateStore(const Project& project)
    : project_(project),
      state_file_(join_path(
          project.out,
          ".scanloom-state-" +
              hash_of(as_bytes(project.disk.relative(project.file, project.out))).hex().substr(0, 8))),
      journal_file_(state_file_ + ".journal") {}

BuildState StateStore::load() const {
  BuildState state;
  try {
    state = decode_build_state(project_.disk.read(state_file_));
    if (state.out != project_.out) move_outputs(state, project_.out);
  } catch (const Error&) {
    // Absent or damaged: everything is built again.
  }
  if (was_interrupted()) {
    for (Output& output : decode_journal(project_.disk.read(journal_file_))) {
      output.path = project_.disk.canonical(join_path(project_.out, output.path));
      state.orphans.push_back(std::move(output));
    }
  }
  return state;
}

bool StateStore::was_interrupted() const {
  return project_.disk.stamp(journal_file_).kind == FileKind::file;
}

void StateStore::journal(const std::vector<Output>& outputs) {
  // Paths are stored from the output folder, so that they hold if it is moved.
  std::vector<Output> entries = outputs;
  for (Output& entry : entries) {
    entry.path = project_.out != "." && is_under(entry.path, project_.out)
                     ? entry.path.substr(project_.out.size() + 1)
                     : project_.disk.relative(entry.path, project_.out);
  }
  const std::lock_guard lock(mutex_);
  if (!journal_.is_open()) journal_ = project_.disk.open_to_append(journal_file_);
  if (!journal_.write_all(encode_journal_entries(entries))) throw system_error(journal_file_, "write it");
}

void StateStore::save(const BuildState& state) {
  write_whole_file(project_.disk, state_file_, encode_build_state(state));
  journal_.close();
  project_.disk.remove_file(journal_file_);
}

Descriptor lock_output_folder(const Project& project) {
  project.disk.make_folders(project.out);
  return project.disk.lock(join_path(project.out, ".scanloom-lock"));
}

}  // namespace scanloom
