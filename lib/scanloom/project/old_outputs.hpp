#pragma once

#include <map>
#include <set>

#include "scanloom/project/step_run.hpp"

namespace scanloom {

/// The files that earlier builds wrote and that no standing item accounts for. It alone decides which of them
/// are removed, which stay on record, and which are the user's now.
class OldOutputs {
 public:
  OldOutputs(const Project& project, bool dry_run);

  /// Takes outputs that belong to no step of the project, and hides them from the steps. Before they start.
  void add_orphans(const std::vector<Output>& outputs, Schedule& schedule);
  /// Takes a step's last outputs, and any new ones that it left off its record. After the steps have ended.
  void add_step(StepRun& run);
  /// Lets go of those that are on a step's record again.
  void drop_remade(const Outcome& outcome);

  /// Removes the stale ones, with the folders that this empties, and returns their paths.
  /// `inputs` is what the build read.
  std::vector<std::string> clean_up(const std::vector<StepRun>& runs, const ProtectedFiles& inputs);
  /// After clean_up(): those that are still ours.
  [[nodiscard]] const std::vector<Output>& kept() const { return kept_; }

  [[nodiscard]] bool empty() const { return by_place_.empty(); }
  [[nodiscard]] std::vector<std::string> warnings() const { return diagnostics_.warnings(); }

 private:
  /// What is known of the step that made a file.
  enum class Maker : uint8_t { unknown, finished, unfinished };
  struct Entry {
    /// A kill may have left the file with any of several contents.
    std::vector<Output> versions;
    Maker maker = Maker::unknown;
    /// Whether it lies among the user's files, where no step writes any more.
    bool released = false;
  };

  void add(const Output& output, Maker maker);
  /// Lets go of those that are current outputs in other letter case.
  void drop_respelled(const std::vector<StepRun>& runs);
  /// Puts an intact version first, if there is one.
  bool is_intact(Entry& entry) const;
  [[nodiscard]] bool is_there(const Output& output) const;
  [[nodiscard]] bool may_be_made_again(const std::string& place, const Entry& entry,
                                       const std::vector<StepRun>& runs) const;
  void remove(const Output& output) const;

  const Project& project_;
  bool dry_run_;
  Workspace workspace_;
  std::map<std::string, Entry> by_place_;
  std::vector<Output> kept_;
  Diagnostics diagnostics_;
};

}  // namespace scanloom
