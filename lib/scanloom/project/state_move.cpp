#include "scanloom/project/state_move.hpp"

#include <algorithm>

#include "scanloom/base/path.hpp"

namespace scanloom {
namespace {

/// `path`, which is in `from`, as it would be in `to`.
std::string rebased(const std::string& path, const std::string& from, const std::string& to) {
  return path == from ? to
                      : join_path(to, path.substr(from == "." ? 0 : from.size() + (from == "/" ? 0 : 1)));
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
         project.disk.stamp(origin.project).kind == FileKind::absent;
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
    const std::string with_project =
        lexical_path(join_path(root_, way_between(parent_folder(origin.project), place)));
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
    if (!in_out && spelled.starts_with('/'))
      output.path = disk_.canonical(way_between(parent_folder(state_.origin->project), spelled));
    const Location now = disk_.locate(output.path);
    if (place != output.place && now.place == place &&
        (now.stamp.kind == FileKind::file || !spelled.starts_with('/'))) {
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

}  // namespace

bool was_moved_here(const BuildState& state, const Project& project) {
  if (!state.origin) return false;
  const Origin& origin = *state.origin;
  if (origin.project == project.disk.real_entry(project.file)) return true;
  // The output folder may have been copied too, with a whole tree.
  const std::string beside = join_path(project.real_out, way_between(origin.out, origin.project));
  if (project.disk.stamp(lexical_path(beside)).kind != FileKind::absent) return false;
  return std::ranges::any_of(state.steps, [&](const StepRecord& record) {
    const std::string identity = moved_identity(record.identity, state.out, project.out);
    return std::ranges::count(project.steps, identity, &Step::identity) > 0;
  });
}

void move_state(BuildState& state, const Project& project) {
  StateMove(state, project).run();
}

}  // namespace scanloom
