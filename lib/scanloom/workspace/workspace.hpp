#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "scanloom/workspace/trace.hpp"

namespace scanloom {

/// The disk as one job sees it. Each of the job's items reaches it through an ItemFiles.
class Workspace {
 public:
  /// How a build orders its steps and hides what a clean build would not have yet. Paths are canonical.
  class Order {
   public:
    virtual ~Order() = default;
    /// Returns once nothing that comes earlier can still write at or under `path`.
    virtual void wait_for(const std::string& path) = 0;
    [[nodiscard]] virtual bool hides(const std::string& path) const = 0;
    /// Throws when `path` may be absent or incomplete only because something earlier failed.
    virtual void check_complete(const std::string& path) const = 0;
  };

  /// `$out/` stands for `out`. With an `order`, this is a build's workspace and keeps hashes.
  Workspace(const Disk& disk, std::string out, Order* order = nullptr);
  /// Removes the folders that were made for outputs that never came.
  ~Workspace();

  [[nodiscard]] const Disk& disk() const { return disk_; }
  [[nodiscard]] const std::string& out() const { return out_; }
  [[nodiscard]] bool keeps_hashes() const { return order_ != nullptr; }
  /// The normal path for `reference` in `folder`, with `\` and `$out` replaced.
  [[nodiscard]] std::string resolve(const std::string& folder, std::string_view reference) const;

  /// How an output is named: normal and, in a build, canonical.
  [[nodiscard]] std::string spelling(const std::string& path) const;

  // Each of these fills `seen`, whose path says where to look.
  FileKind kind(Observation& seen) const;
  Bytes read(Observation& seen) const;
  /// Without dot-files, in no order.
  std::vector<FolderEntry> entries(Observation& seen) const;

  /// Whether looking again would give the same. A file is read only if its stamp has changed; `seen` then
  /// takes the new one.
  bool still_holds(Observation& seen) const;
  /// The same for a file that was written.
  bool is_intact(Output& output) const;

  void note_new_folders(const std::vector<std::string>& folders);

 private:
  [[nodiscard]] bool admits(const std::string& path) const;

  const Disk& disk_;
  std::string out_;
  Order* order_;
  std::mutex mutex_;
  std::vector<std::string> new_folders_;
};

}  // namespace scanloom
