#pragma once

#include <atomic>
#include <map>

#include "scanloom/project/build_state.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

/// Decides what of one step's last run still stands, and says why the rest does not.
class Freshness {
 public:
  /// `doubt`, unless empty, is why nothing of `record` stands. With `strict`, an item that warned does not.
  Freshness(StepRecord& record, std::string doubt, bool strict, const Workspace& workspace);

  /// Whether the whole step stands, so that it need not even be planned.
  bool all_stand(Workers& workers);
  /// Call before reuse().
  void index_items();
  /// As RunSettings::reuse.
  bool reuse(ItemOutcome& item);
  /// Whether a file that kept its content got a new stamp, which is worth storing.
  [[nodiscard]] bool restamped() const { return restamped_; }

 private:
  /// Empty when the item stands.
  std::string why_stale(ItemOutcome& old);

  StepRecord& record_;
  std::string doubt_;
  bool strict_;
  const Workspace& workspace_;
  /// Null for a name that several items had.
  std::map<std::pair<int, std::string_view>, ItemOutcome*> items_;
  std::atomic<bool> restamped_ = false;
};

}  // namespace scanloom
