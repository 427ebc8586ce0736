#include "scanloom/workspace/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <mutex>
#include <shared_mutex>
#include <unordered_set>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// A temporary file is named `.scanloom-tmp-<process>-<number>`.
constexpr std::string_view temporary_prefix = ".scanloom-tmp-";

/// The temporary files of the process. It is one object because a signal ends the whole process.
struct TemporaryFiles {
  /// Held shared while a file is made, and for good by abandon_staged_files.
  std::shared_mutex gate;
  std::mutex mutex;
  std::unordered_set<const std::string*> paths;
  std::atomic<uint64_t> next_number = 0;
  int process = ::getpid();
};

TemporaryFiles& temporary_files() {
  // Never destroyed: a signal may arrive while the process exits.
  static auto* const files = new TemporaryFiles;
  return *files;
}

/// Whether two files of one size are equal, read in pieces since a render may be larger than memory.
bool same_content(const std::string& first, const std::string& second) {
  const Descriptor a(::open(first.c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor b(::open(second.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<Bytes, 2> pieces{Bytes(1 << 16), Bytes(1 << 16)};
  for (;;) {
    const ssize_t count = ::read(a.number(), pieces[0].data(), pieces[0].size());
    if (count <= 0) return count == 0;
    if (::read(b.number(), pieces[1].data(), count) != count || pieces[0] != pieces[1]) return false;
  }
}

bool is_left_by_ended_process(std::string_view name) {
  if (!name.starts_with(temporary_prefix)) return false;
  const std::optional<int64_t> process = parse_integer(split(name.substr(temporary_prefix.size()), '-')[0]);
  return process && *process > 0 && ::kill(static_cast<pid_t>(*process), 0) != 0 && errno == ESRCH;
}

}  // namespace

StagedFile::StagedFile(const Disk& disk, std::string path)
    : disk_(disk), path_(std::move(path)), target_(disk.system_path(path_)) {
  struct stat status {};
  if (::lstat(target_.c_str(), &status) != 0) return;
  replaced_ = disk.stamp(path_);
  if (replaced_.kind == FileKind::folder) throw Error("cannot write it: it is a folder").in(path_);
  if (replaced_.kind == FileKind::other) throw Error("cannot write it: it is not a regular file").in(path_);
  if (S_ISREG(status.st_mode)) old_mode_ = status.st_mode & 0777;
  if (S_ISLNK(status.st_mode) && replaced_.kind == FileKind::file)
    target_ = std::filesystem::canonical(target_);
}

StagedFile::~StagedFile() {
  discard();
}

void StagedFile::open_temporary() {
  TemporaryFiles& all = temporary_files();
  const std::shared_lock gate(all.gate);
  const std::string_view folder = std::string_view(target_).substr(0, target_.rfind('/') + 1);
  // A name may be taken by a killed process, and another job may remove a folder that it made and left empty.
  for (int attempt = 0; !file_.is_open(); ++attempt) {
    std::string name = fmt::format("{}{}{}-{}", folder, temporary_prefix, all.process, all.next_number++);
    file_ = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_.is_open()) {
      temporary_ = std::move(name);
    } else if ((errno == ENOENT || errno == ENOTDIR) && attempt < 4) {
      std::ranges::move(disk_.make_folders(parent_folder(path_)), std::back_inserter(new_folders_));
    } else if (errno != EEXIST) {
      throw system_error(path_, "write it");
    }
  }
  if (old_mode_ != 0) ::fchmod(file_.number(), old_mode_);
  const std::lock_guard lock(all.mutex);
  all.paths.insert(&temporary_);
}

void StagedFile::append(ByteView bytes) {
  if (temporary_.empty()) open_temporary();
  if (!file_.write_all(bytes)) throw system_error(path_, "write it");
  size_ += std::ssize(bytes);
}

bool StagedFile::finish() {
  append({});
  if (!file_.close()) throw system_error(path_, "write it");
  if (replaced_.kind == FileKind::file && replaced_.size == size_ && same_content(temporary_, target_))
    discard();
  return !temporary_.empty();
}

bool StagedFile::set(ByteView bytes) {
  if (replaced_.kind == FileKind::file && replaced_.size == std::ssize(bytes) &&
      std::ranges::equal(disk_.read(path_), bytes)) {
    return false;
  }
  append(bytes);
  if (!file_.close()) throw system_error(path_, "write it");
  return true;
}

void StagedFile::commit(bool durable) {
  if (temporary_.empty()) return;
  if (durable && ::fsync(Descriptor(::open(temporary_.c_str(), O_RDONLY | O_CLOEXEC)).number()) != 0) {
    throw system_error(path_, "write it");
  }
  TemporaryFiles& all = temporary_files();
  const std::shared_lock gate(all.gate);
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) throw system_error(path_, "write it");
  const std::lock_guard lock(all.mutex);
  all.paths.erase(&temporary_);
  temporary_.clear();
}

void StagedFile::discard() {
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  const std::lock_guard lock(temporary_files().mutex);
  temporary_files().paths.erase(&temporary_);
  temporary_.clear();
}

void write_whole_file(const Disk& disk, const std::string& path, ByteView bytes, bool durable) {
  StagedFile file(disk, path);
  file.set(bytes);
  file.commit(durable);
}

void abandon_staged_files() {
  TemporaryFiles& all = temporary_files();
  all.gate.lock();
  all.mutex.lock();
  for (const std::string* path : all.paths) ::unlink(path->c_str());
}

void sweep_temporary_files(const Disk& disk, const std::string& folder, bool deep) {
  for (const FolderEntry& entry : disk.entries(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (entry.kind == FileKind::file && is_left_by_ended_process(entry.name)) disk.remove_file(path);
    if (deep && entry.kind == FileKind::folder && !std::filesystem::is_symlink(disk.system_path(path))) {
      sweep_temporary_files(disk, path, true);
    }
  }
}

}  // namespace scanloom
