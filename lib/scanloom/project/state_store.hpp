#pragma once

#include <mutex>

#include "scanloom/project/build_stamp.hpp"
#include "scanloom/project/build_state.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// A project's dot-files in its output folder: the state of the last build that ended, its stamp, and a
/// journal of what has been put in place since, by which the build after a kill knows those files for ours.
class StateStore {
 public:
  explicit StateStore(const Project& project);

  /// The state as it holds for the project where it is now, with only the outputs that are provably its own.
  /// The journal's come as orphans. A damaged state is an empty one.
  /// With `writing`, one that was new, moved or interrupted is stored at once, for a journal to build on.
  BuildState load(bool writing);
  /// Call before the outputs are put in place. Safe from any thread.
  void journal(const std::vector<Output>& outputs);
  /// Stores the state, drops the journal and empties the stamp.
  void save(BuildState& state);
  /// Stores a stamp for the state that is stored, if that can have one.
  void stamp(const BuildState& state) const;
  /// As check_build_stamp for the stored one, but one that cannot be checked does not hold.
  std::optional<std::vector<Outcome>> check_stamp(const std::string& program, const Workspace& workspace,
                                                  Workers& workers) const;

 private:
  [[nodiscard]] std::optional<BuildState> read_state(const std::string& file) const;
  /// The state that the project left under another name before it or its output folder was moved.
  std::optional<BuildState> find_moved_state(std::string& file) const;

  const Project& project_;
  Origin origin_;
  std::string state_file_;
  std::mutex mutex_;
  std::unique_ptr<OpenFile> journal_;
};

}  // namespace scanloom
