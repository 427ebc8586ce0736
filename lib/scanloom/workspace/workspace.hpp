#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/workspace/staged_file.hpp"
#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// The disk as one job sees it. Each of the job's items reaches it through an ItemFiles.
class Workspace {
 public:
  /// How a build orders its steps and hides what a clean build would not have yet. A place is a real path.
  class BuildOrder {
   public:
    virtual ~BuildOrder() = default;
    /// Whether anything that comes earlier has yet to end.
    [[nodiscard]] virtual bool may_wait() const = 0;
    /// Returns once nothing that comes earlier can still write at or under `place`.
    virtual void wait_for(const std::string& place) = 0;
    /// Whether anything that comes later has `place` among its inputs.
    [[nodiscard]] virtual bool is_read_later(const std::string& place) const = 0;
    /// Whether a file that is asked for by name counts as absent.
    [[nodiscard]] virtual bool hides(const std::string& place) const = 0;
    /// Whether an entry of `folder` is left out of its listing.
    [[nodiscard]] virtual bool unlists(const std::string& folder, const std::string& place) const = 0;
    /// Throws when `place` may be absent, or its listing short, only because something earlier failed.
    virtual void check_complete(const std::string& place, bool listing) const = 0;
    /// Adds to a listing what something earlier failed to make, so that whatever needs it fails too.
    virtual void add_unbuilt(const std::string& folder, std::vector<FolderEntry>& entries) const = 0;
    /// Takes `file` when it may be put in place only once it is known that nothing later reads the old one.
    virtual void postpone_if_needed(const Output& output, std::unique_ptr<StagedFile>& file) = 0;
  };

  /// `$out/` stands for `out`. With an `order`, this is a build's workspace and keeps hashes.
  Workspace(const Disk& disk, std::string out, BuildOrder* order = nullptr);

  [[nodiscard]] const Disk& disk() const { return disk_; }
  [[nodiscard]] const std::string& out() const { return out_; }
  [[nodiscard]] bool keeps_hashes() const { return order_ != nullptr; }
  [[nodiscard]] bool is_read_later(const std::string& path) const {
    return order_ != nullptr && order_->is_read_later(disk_.real(path));
  }
  /// `reference` in `folder`, with `\` and `$out` replaced. Its `..` are still to be resolved.
  [[nodiscard]] std::string expand(const std::string& folder, std::string_view reference) const;

  /// How an output is named: resolved and, in a build, canonical.
  [[nodiscard]] std::string spelling(const std::string& path) const;

  // Each of these fills `seen`, whose path says where to look.
  FileKind kind(Observation& seen) const;
  Bytes read(Observation& seen) const;
  /// Without dot-files, in no order.
  std::vector<FolderEntry> entries(Observation& seen) const;

  /// Whether looking again would give the same. A file is read only if its stat has changed; `seen` then
  /// takes the new one.
  bool is_unchanged(Observation& seen) const;
  /// Whether an output's name still leads to the file that was written, and that is as it was left.
  /// Nothing else is proof enough to delete a file.
  bool is_intact(Output& output) const;

  void put_in_place(const Output& output, std::unique_ptr<StagedFile>& file) const;

 private:
  struct Lookup : Location {
    bool hidden = false;
  };

  [[nodiscard]] Lookup look(const std::string& path, bool listing = false) const;

  const Disk& disk_;
  std::string out_;
  BuildOrder* order_;
};

}  // namespace scanloom
