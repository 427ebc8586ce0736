#pragma once

#include <map>
#include <mutex>

#include "scanloom/os/file_system.hpp"

namespace scanloom {

/// A file system in memory, with links. The current folder is `/game`. Its clock ticks on every call of now()
/// and on every change.
class MemoryFiles : public FileSystem {
 public:
  MemoryFiles();

  // What a user does. Folders are made as needed.
  void put(const std::string& path, ByteView content);
  void put(const std::string& path, std::string_view text) { put(path, as_bytes(text)); }
  void link(const std::string& path, const std::string& target);
  /// Every file below a folder, by relative path, but for the build's state and lock.
  [[nodiscard]] std::map<std::string, Bytes> tree(const std::string& folder) const;

  /// From now on `Hero` finds `hero`, and a file that is replaced keeps its spelling.
  void ignore_case() { ignores_case_ = true; }
  /// After this many more changes every further one fails, as on a full disk or after a kill. Negative for
  /// never.
  void fail_after(int changes) { changes_left_ = changes; }
  [[nodiscard]] bool has_failed() const { return changes_left_ == 0; }
  /// The real paths of the files that were opened to read since the last call.
  std::vector<std::string> take_reads();

  [[nodiscard]] std::string current_folder() const override { return "/game"; }
  [[nodiscard]] int64_t now() const override;
  [[nodiscard]] FileStat stat(const std::string& path) const override;
  [[nodiscard]] std::optional<FileStat> stat_unless_link(const std::string& path) const override;
  [[nodiscard]] std::optional<std::string> link_target(const std::string& path) const override;
  bool list(const std::string& folder,
            const std::function<void(std::string_view, bool)>& visit) const override;
  std::unique_ptr<OpenFile> open(const std::string& path, Open how) override;
  bool make_folder(const std::string& path) override;
  bool remove_empty_folder(const std::string& path) override;
  bool remove_file(const std::string& path) override;
  /// Also moves a folder.
  bool rename(const std::string& from, const std::string& to) override;

 private:
  class File;
  struct Node {
    FileStat stat;
    Bytes content = {};
    std::optional<std::string> target = {};
    std::multimap<int64_t, const File*> marks = {};
  };

  [[nodiscard]] std::string real(const std::string& path, bool follow_last) const;
  [[nodiscard]] std::shared_ptr<Node> find(const std::string& place) const;
  /// Null, with errno set, when the name is taken or its folder is absent.
  std::shared_ptr<Node> add(const std::string& place, FileKind kind);
  void add_folders(const std::string& place);
  bool may_change();
  void touch(Node& node);

  mutable std::recursive_mutex mutex_;
  std::map<std::string, std::shared_ptr<Node>> nodes_;
  std::vector<std::string> reads_;
  mutable int64_t clock_ = 1;
  uint64_t inodes_ = 0;
  int changes_left_ = -1;
  bool ignores_case_ = false;
};

}  // namespace scanloom
