#pragma once

#include <mutex>

#include "scanloom/project/build_state.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// A project's dot-files in its output folder: the state of the last build that ended, and a journal of what
/// has been put in place since, by which the build after a kill knows those files for ours.
class StateStore {
 public:
  explicit StateStore(const Project& project);

  /// The journal's outputs come as orphans. A damaged state is an empty one.
  [[nodiscard]] BuildState load() const;
  /// Whether a build began writing and did not end.
  [[nodiscard]] bool was_interrupted() const;
  /// Call with no outputs before the first temporary file is made. Safe from any thread.
  void journal(const std::vector<Output>& outputs);
  /// Stores the state and drops the journal.
  void save(const BuildState& state);

 private:
  const Project& project_;
  std::string state_file_;
  std::string journal_file_;
  std::mutex mutex_;
  Descriptor journal_;
};

/// Waits for any other build into the project's output folder, and keeps others out while the result lives.
Descriptor lock_output_folder(const Project& project);

}  // namespace scanloom
