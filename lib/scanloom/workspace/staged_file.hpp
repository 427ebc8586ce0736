#pragma once

#include <optional>
#include <string>

#include "scanloom/workspace/disk.hpp"

namespace scanloom {

/// The next content of a file. It is written to a hidden file beside it, which commit() renames into place
/// and the destructor otherwise removes, so the file is always whole. A small new file has no name at all
/// until then, where the system allows: that spares a batch the lock of its folder, and a rename.
class StagedFile {
 public:
  /// A link is written through. Missing folders are made when there is something to write.
  StagedFile(const Disk& disk, std::string path);
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  void append(ByteView bytes);
  /// Closes the file after the last append(). A fault is kept for finish().
  void close();
  /// Ends the content. Returns whether it differs from the file's; if not, commit() leaves the file
  /// untouched.
  bool finish();
  /// As append() and finish(), without writing anything when the file has these bytes already.
  bool set(ByteView bytes);
  /// With `durable`, which goes straight after append(), the content survives a power cut too.
  void commit(bool durable = false);

  /// The file as it was when staging began.
  [[nodiscard]] const Location& replaced() const { return replaced_; }

 private:
  void open_temporary();
  bool set_unnamed(ByteView bytes);
  bool commit_unnamed();
  void discard();

  const Disk& disk_;
  std::string path_;
  Location replaced_;
  /// System paths: where the content goes in the end, and where it is until then.
  std::string target_;
  std::string temporary_;
  std::unique_ptr<OpenFile> file_;
  std::unique_ptr<OpenFile> unnamed_;
  int64_t size_ = 0;
  std::optional<Error> closing_fault_;
};

/// Writes a whole file at once.
void write_whole_file(const Disk& disk, const std::string& path, ByteView bytes);

/// Removes every temporary file of this process and blocks new ones. For a process about to end on a signal.
void abandon_staged_files();

}  // namespace scanloom
