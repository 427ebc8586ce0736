#pragma once

#include <atomic>
#include <condition_variable>
#include <shared_mutex>
#include <unordered_map>

#include "scanloom/jobs/outcome.hpp"
#include "scanloom/project/project_file.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

/// Lets steps run side by side and yet see the disk as they would one after another in a clean build.
/// A step that looks where an earlier one may write waits for it. A file that a build wrote is hidden from a
/// step until an earlier step has claimed it in this build. Paths are canonical.
class Schedule {
 public:
  explicit Schedule(const Project& project);

  /// Notes an output of an earlier build. Only before the steps start.
  void add_old_output(const std::string& path) { claim_on(path); }
  void reserve(size_t outputs) { claims_.reserve(outputs); }
  /// Whether any build wrote the file.
  [[nodiscard]] bool is_output(const std::string& path) const;
  [[nodiscard]] bool is_claimed(const std::string& path) const;

  /// Makes the outputs the step's. One that another step has is an Error.
  void claim(size_t step, const Outcome& outcome);
  /// `complete` is false when some of the step's outputs were not made.
  void end(size_t step, bool complete);
  void wait_for_all_before(size_t step);

  /// One step's view.
  class Turn : public Workspace::Order {
   public:
    Turn(Schedule& schedule, size_t step) : schedule_(schedule), step_(step) {}
    void wait_for(const std::string& path) override;
    [[nodiscard]] bool hides(const std::string& path) const override;
    void check_complete(const std::string& path) const override;
    /// The earlier step for which check_complete threw, if it did.
    [[nodiscard]] const Step* blocker() const { return blocker_; }

   private:
    Schedule& schedule_;
    size_t step_;
    mutable std::atomic<const Step*> blocker_ = nullptr;
  };

 private:
  enum class Phase { running, complete, incomplete };
  static constexpr size_t nobody = SIZE_MAX;

  struct Claim {
    size_t step = nobody;
    bool shared = false;
  };
  /// Where a step may write: anywhere below `folder` or, when `stem` is set, beside the file of that stem.
  struct Area {
    std::string folder;
    std::string stem;

    [[nodiscard]] bool touches(const std::string& path) const;
  };

  Claim& claim_on(const std::string& path);
  [[nodiscard]] bool may_write(size_t step, const std::string& path) const;
  void wait_for_end(size_t step);

  const Project& project_;
  std::vector<std::vector<Area>> areas_;
  std::vector<std::atomic<Phase>> phases_;
  mutable std::shared_mutex mutex_;
  std::condition_variable_any ended_;
  std::unordered_map<std::string, Claim> claims_;
  /// While this is false, looking at the art needs no look at the claims.
  std::atomic<bool> claims_outside_out_ = false;
};

}  // namespace scanloom
