#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "scanloom/base/bytes.hpp"
#include "scanloom/base/error.hpp"

namespace scanloom {

enum class FileKind : uint8_t { absent, file, folder, other };

/// What the file system says of a path. Any change of content changes it.
struct FileStat {
  FileKind kind = FileKind::absent;
  uint64_t device = 0;
  uint64_t inode = 0;
  int64_t size = 0;
  /// In nanoseconds. No program can set `changed` back, as it can `modified`.
  int64_t modified = 0;
  int64_t changed = 0;

  /// The same for every name of one file.
  [[nodiscard]] std::pair<uint64_t, uint64_t> identity() const { return {device, inode}; }
  bool operator==(const FileStat&) const = default;
};

/// An open file or folder, closed with this object. A call that returns false has set errno.
class OpenFile {
 public:
  virtual ~OpenFile() = default;

  /// A folder that has been removed is absent.
  [[nodiscard]] virtual FileStat stat() const = 0;
  /// Returns how many bytes were read, which is 0 at the end and negative on a fault.
  virtual int64_t read(std::span<uint8_t> out) = 0;
  /// Appends all of `bytes`.
  virtual bool write(ByteView bytes) = 0;
  virtual bool make_empty() = 0;
  /// Returns once the content would survive a power cut.
  virtual bool flush() = 0;
  virtual bool close() = 0;
  virtual void take_permissions_of(const std::string& path) = 0;
  /// For a file of open_unnamed(). It replaces nothing. After a failure the file is read from its start.
  virtual bool give_name(const std::string& /*path*/) { return false; }

  // The system drops locks and marks when the file is closed, however the process ends.
  /// Waits until no other open file holds the lock.
  virtual bool lock() = 0;
  /// Sets a mark on a folder, numbered from 0 to last_mark. It blocks nothing.
  virtual void mark(int64_t number) = 0;
  /// Whether another open file has set this mark.
  [[nodiscard]] virtual bool has_mark(int64_t number) const = 0;
  /// Whether another open file has set any mark but this one and 0.
  [[nodiscard]] virtual bool has_mark_besides(int64_t number) const = 0;
  static constexpr int64_t last_mark = int64_t{1} << 62;
};

/// The system's calls on files, one for one. Paths use `/`. A call that returns false or null has set errno.
/// Safe from any thread.
class FileSystem {
 public:
  enum class Open : uint8_t { read, read_unless_link, folder, create_new, append };

  virtual ~FileSystem() = default;

  [[nodiscard]] virtual std::string current_folder() const = 0;
  /// The time that a change would be given now.
  [[nodiscard]] virtual int64_t now() const = 0;

  /// Follows links.
  [[nodiscard]] virtual FileStat stat(const std::string& path) const = 0;
  /// Nothing when the last part is a link.
  [[nodiscard]] virtual std::optional<FileStat> stat_unless_link(const std::string& path) const = 0;
  /// Nothing when it is no link.
  [[nodiscard]] virtual std::optional<std::string> link_target(const std::string& path) const = 0;
  /// Gives each name, and whether it is known to be a regular file.
  virtual bool list(const std::string& folder,
                    const std::function<void(std::string_view, bool)>& visit) const = 0;

  /// Whether a new file or folder may have the last part of the path as its name.
  [[nodiscard]] virtual bool allows_name(const std::string& /*path*/) const { return true; }

  virtual std::unique_ptr<OpenFile> open(const std::string& path, Open how) = 0;
  /// A new file in the folder, which is gone once it is closed without a name. Null when there is none to be
  /// had, for whatever reason.
  virtual std::unique_ptr<OpenFile> open_unnamed(const std::string& /*folder*/) { return nullptr; }
  virtual bool make_folder(const std::string& path) = 0;
  virtual bool remove_empty_folder(const std::string& path) = 0;
  virtual bool remove_file(const std::string& path) = 0;
  /// Replaces `to` at a stroke.
  virtual bool rename(const std::string& from, const std::string& to) = 0;
};

FileSystem& system_files();
/// Lets system_files() give unnamed files, on Linux. It raises the process's limit on open files, so it is
/// for a program to call, before any thread is started.
void allow_unnamed_files();

/// Equal for names that differ only in letter case: of any alphabet on Windows, and of ASCII elsewhere.
std::string without_case(std::string_view name);

/// "cannot `action`: " and the reason in errno.
Error system_error(const std::string& path, std::string_view action);

}  // namespace scanloom
