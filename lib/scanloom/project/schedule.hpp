#pragma once

#include <atomic>
#include <condition_variable>
#include <memory_resource>
#include <set>
#include <shared_mutex>
#include <unordered_map>

#include "scanloom/jobs/outcome.hpp"
#include "scanloom/project/project_file.hpp"
#include "scanloom/workspace/respellings.hpp"
#include "scanloom/workspace/workspace.hpp"

namespace scanloom {

/// Lets steps run side by side and yet see the disk as they would one after another in a clean build.
/// A step that looks where an earlier one may write waits for it. A file that a build wrote is hidden from a
/// step until an earlier step has claimed it in this build. Places are real paths.
class Schedule {
 public:
  explicit Schedule(const Project& project);

  /// Notes an output of an earlier build, before the steps start. A `released` one may be read by name.
  void add_old_output(const std::string& place, bool released = false);
  /// The same for all of a step's last outputs.
  void add_old_outputs(size_t step, const Outcome& last);
  /// Whether an earlier build wrote the file.
  [[nodiscard]] bool is_old_output(const std::string& place) const;

  /// If the output is an old one in other letter case, renames that and counts this as old.
  void respell_old_output(const Output& output);

  /// Makes the outputs the step's. If another step has any, that is an Error and none is claimed.
  /// `as_before` says that they are those of add_old_outputs.
  void claim(size_t step, const Outcome& outcome, bool as_before = false);
  /// `complete` is false when some of the step's outputs were not made.
  void end(size_t step, bool complete);
  void wait_for_all_before(size_t step);

  /// Whether an output would replace a file of the user's, which a later step may turn out to read.
  [[nodiscard]] bool must_postpone(const Output& output) const;
  struct Postponed {
    std::string place;
    std::unique_ptr<StagedFile> file;
  };
  /// Once every step has ended.
  std::vector<Postponed> take_postponed() { return std::move(postponed_); }

  /// One step's view.
  class StepView : public Workspace::BuildOrder {
   public:
    StepView(Schedule& schedule, size_t step) : schedule_(schedule), step_(step) {}
    [[nodiscard]] bool may_wait() const override;
    void wait_for(const std::string& place) override;
    [[nodiscard]] bool is_read_later(const std::string& place) const override;
    [[nodiscard]] bool hides(const std::string& place) const override;
    [[nodiscard]] bool unlists(const std::string& folder, const std::string& place) const override;
    void check_complete(const std::string& place, bool listing) const override;
    void add_unbuilt(const std::string& folder, std::vector<FolderEntry>& entries) const override;
    void postpone_if_needed(const Output& output, std::unique_ptr<StagedFile>& file) override;
    /// The earlier step for which check_complete threw, if it did.
    [[nodiscard]] const Step* blocker() const { return blocker_; }

   private:
    /// An earlier step that failed and has an area for which `matches` holds.
    template <typename Matches>
    [[nodiscard]] const Step* failed_step(Matches&& matches) const;

    Schedule& schedule_;
    size_t step_;
    mutable std::atomic<const Step*> blocker_ = nullptr;
  };

 private:
  static constexpr size_t nobody = SIZE_MAX;

  struct Claim {
    size_t step = nobody;
    bool shared = false;
    bool old = false;
    bool released = false;
  };

  Claim& claim_on(const std::string& place);
  [[nodiscard]] std::optional<Claim> find_claim(const std::string& place) const;
  /// The steps before this one that have not ended.
  [[nodiscard]] std::vector<size_t> running_before(size_t step) const;
  [[nodiscard]] std::vector<size_t> failed_before(size_t step) const;
  void wait_for_end(size_t step);

  const Project& project_;
  /// Steps start in order, so few of those before any one are still here.
  std::set<size_t> unended_;
  std::set<size_t> failed_;
  // These two spare most looks at a file the lock.
  std::atomic<size_t> first_unended_ = 0;
  std::atomic<bool> any_failed_ = false;
  /// The last step that names each file or folder as an input. It is filled when first needed.
  std::unordered_map<std::string, size_t> last_readers_;
  std::once_flag readers_found_;
  bool out_among_inputs_;
  mutable std::shared_mutex mutex_;
  std::condition_variable_any ended_;
  /// Holds the claims and their names, which are many and all go at once.
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::string_view, Claim> claims_{&arena_};
  /// By step, those of its last outputs in order, which saves looking each up again.
  std::vector<std::vector<Claim*>> old_claims_;
  std::vector<Postponed> postponed_;
  /// The old outputs. It is filled when first needed.
  std::optional<Respellings> old_files_;
  /// While this is false, looking at the art needs no look at the claims.
  std::atomic<bool> claims_outside_out_ = false;
};

}  // namespace scanloom
