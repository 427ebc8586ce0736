#pragma once

#include <string>
#include <vector>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/error.hpp"

namespace scanloom {

enum class FileKind : uint8_t { absent, file, folder, other };

/// What the file system says of a path. Any change of content changes it.
struct Stamp {
  FileKind kind = FileKind::absent;
  uint64_t device = 0;
  uint64_t inode = 0;
  int64_t size = 0;
  /// In nanoseconds. No program can set `changed` back, as it can `modified`.
  int64_t modified = 0;
  int64_t changed = 0;

  bool operator==(const Stamp&) const = default;
  /// Whether the clock has ticked since the last change, so that a further one would show.
  [[nodiscard]] bool settled() const;
};

struct FolderEntry {
  std::string name;
  /// Of what a link points to.
  FileKind kind = FileKind::file;
};

/// An open file, closed with this object.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  // These return false with errno set.
  [[nodiscard]] bool write_all(ByteView bytes) const;
  bool close();

 private:
  int number_;
};

/// "cannot `action`: " and the reason in errno.
Error system_error(const std::string& path, std::string_view action);

/// The file system, with relative paths taken from one folder.
class Disk {
 public:
  explicit Disk(const std::string& root = ".");

  /// The path for a system call.
  [[nodiscard]] std::string system_path(const std::string& path) const;
  [[nodiscard]] std::string absolute(const std::string& path) const;
  /// One spelling for each normal path: relative under the root, else absolute.
  [[nodiscard]] std::string canonical(const std::string& path) const;
  /// `path` as seen from `folder`.
  [[nodiscard]] std::string relative(const std::string& path, const std::string& folder) const;

  [[nodiscard]] Stamp stamp(const std::string& path) const;
  /// The content, and in `before` the stamp from before it was read.
  Bytes read(const std::string& path, Stamp* before = nullptr) const;
  /// In no order, dot-files included. None when the folder is absent.
  [[nodiscard]] std::vector<FolderEntry> entries(const std::string& folder) const;

  /// Makes a folder and its parents. Returns those that were new, outermost first.
  std::vector<std::string> make_folders(const std::string& folder) const;
  /// An absent file is no fault.
  void remove_file(const std::string& path) const;
  /// Returns whether the folder was empty and is gone.
  bool remove_empty_folder(const std::string& folder) const;
  /// An absent file is made.
  [[nodiscard]] Descriptor open_to_append(const std::string& path) const;
  /// Waits until no other process or thread holds the lock of a file or folder, and holds it while the result
  /// lives. An absent path is made as an empty file.
  [[nodiscard]] Descriptor lock(const std::string& path) const;

 private:
  std::string prefix_;
  std::string absolute_root_;
};

}  // namespace scanloom
