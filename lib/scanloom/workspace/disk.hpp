#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/os/file_system.hpp"

namespace scanloom {

struct FolderEntry {
  std::string name;
  /// Of what a link points to.
  FileKind kind = FileKind::file;
  bool link = false;
};

/// Where a path leads, and what is there.
struct Location {
  /// The real path: absolute, with every link followed. Two names of one file have the same.
  std::string place;
  FileStat stat;
};

class FolderUse;
class SharedValues;

/// The file system as one run sees it, with relative paths taken from one folder. It alone says which file a
/// path means. Links to folders are taken to stay as they are while it lives.
class Disk {
 public:
  explicit Disk(const std::string& root = ".", FileSystem& files = system_files());
  ~Disk();
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;

  [[nodiscard]] FileSystem& files() const { return files_; }
  /// The path for a call on files().
  [[nodiscard]] std::string system_path(const std::string& path) const;
  /// The normal path with `..` only at its start, resolved as the system would. Other links stay.
  [[nodiscard]] std::string resolved(const std::string& path) const;
  /// Resolved, from the root's real path.
  [[nodiscard]] std::string absolute(const std::string& path) const;
  /// Resolved, and relative under the root, else absolute.
  [[nodiscard]] std::string canonical(const std::string& path) const;
  /// A way from `folder` to `path` that the system can follow.
  [[nodiscard]] std::string relative(const std::string& path, const std::string& folder) const;

  /// The real path, whether or not anything is there yet.
  [[nodiscard]] std::string real(const std::string& path) const { return locate(path).place; }
  [[nodiscard]] Location locate(const std::string& path) const;
  /// The real path of the name itself, which differs from real() when that is a link.
  [[nodiscard]] std::string real_entry(const std::string& path) const;

  [[nodiscard]] FileStat stat(const std::string& path) const;
  /// Whether the clock has ticked since a file's last change, so that a further one would show.
  [[nodiscard]] bool is_settled(const FileStat& file) const;
  /// The content, and in `before` the file as it was before it was read.
  Bytes read(const std::string& path, Location* before = nullptr) const;
  /// In no order, dot-files included. None when the folder is absent.
  [[nodiscard]] std::vector<FolderEntry> entries(const std::string& folder) const;
  /// The names in a folder that start so. None when it cannot be listed.
  [[nodiscard]] std::vector<std::string> names_starting(const std::string& folder,
                                                        std::string_view start) const;

  [[nodiscard]] SharedValues& shared_values() const;
  [[nodiscard]] FolderUse& folders() const;
  /// Makes a folder and its parents. Returns those that were new, outermost first.
  std::vector<std::string> make_folders(const std::string& folder) const;
  /// Whether two real paths are one name of a file, spelled in two ways: `Hero` and `hero` on a disk that
  /// ignores case.
  [[nodiscard]] bool is_respelling(const std::string& place, const std::string& other) const;
  /// Gives such a file, and the folders above it, the wanted spelling.
  void respell(std::string place, std::string wanted) const;
  /// An absent file is no fault.
  void remove_file(const std::string& path) const;
  /// An absent file is made.
  [[nodiscard]] std::unique_ptr<OpenFile> open_to_append(const std::string& path) const;
  /// Opens a file to append, waits until no other process holds its lock, and holds that while the result
  /// lives.
  [[nodiscard]] std::unique_ptr<OpenFile> lock(const std::string& path) const;

 private:
  struct Memory;
  /// A folder as it is named, and its real path.
  using RealFolder = std::pair<const std::string, std::string>;

  [[nodiscard]] const std::string& real_folder(std::string_view name) const;
  [[nodiscard]] const RealFolder& look_up_real_folder(const std::string& folder) const;

  void respell_name(const std::string& place, const std::string& name) const;

  FileSystem& files_;
  std::string prefix_;
  std::string real_root_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace scanloom
