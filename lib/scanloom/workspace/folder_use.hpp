#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "scanloom/workspace/disk.hpp"

namespace scanloom {

/// The folders that one run writes in. It marks them with a lock that the system drops however the run ends.
/// Other runs go by the marks, and not by process ids, which repeat: they remove no folder that is in use,
/// and clear the temporary files of a run that has none. Folders are real paths. Safe from any thread.
class FolderUse {
 public:
  explicit FolderUse(const Disk& disk);
  ~FolderUse() { remove_unfilled(); }

  /// Makes the folder if need be, and marks it until the run ends.
  void enter(const std::string& folder);
  /// For a folder that was removed after enter().
  void enter_again(const std::string& folder);
  /// Enters a folder, waits until no other process or thread holds its lock, and holds that while the result
  /// lives.
  [[nodiscard]] std::unique_ptr<OpenFile> lock(const std::string& folder);
  /// Has `log` called for each folder before it is first entered.
  void log_to(std::function<void(const std::string&)> log);

  /// A new name for a temporary file in a folder that was entered.
  std::string temporary_name();
  /// Removes the temporary files that killed runs left in a folder. It looks once a run. Returns whether the
  /// folder is known to hold nothing else: it was empty or absent then, and the run has put no file in place
  /// since.
  bool sweep(const std::string& folder);
  void note_file_put_in_place() { any_put_in_place_ = true; }

  /// Whether another run may be writing in the folder.
  [[nodiscard]] bool is_shared(const std::string& folder) const;
  /// Whether the folder takes `Hero` and `hero` for one name. It enters the folder, and tries.
  bool ignores_case(const std::string& folder);
  /// Removes a folder that is empty and that no other run uses. Returns whether it is gone.
  bool remove_if_unused(const std::string& folder);
  /// Removes the folders that were made for outputs that never came.
  void remove_unfilled();

 private:
  bool mark(const std::string& folder);

  const Disk& disk_;
  /// Random. The run marks folders with this number, and puts it in its temporary names.
  int64_t run_;
  std::mutex mutex_;
  std::atomic<uint64_t> names_given_ = 0;
  std::map<std::string, std::unique_ptr<OpenFile>> marks_;
  std::set<std::string> entered_;
  /// True for one that held nothing.
  std::map<std::string, bool> swept_;
  std::atomic<bool> any_put_in_place_ = false;
  std::set<std::string, std::greater<>> made_;
  std::function<void(const std::string&)> log_;
};

}  // namespace scanloom
