#include "scanloom/workspace/staged_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <shared_mutex>
#include <unordered_set>

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {
namespace {

/// The temporary files of the process. It is one object because a signal ends the whole process.
struct TemporaryFiles {
  /// Held shared while a file is made, and for good by abandon_staged_files.
  std::shared_mutex gate;
  std::mutex mutex;
  std::unordered_set<const std::string*> paths;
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

}  // namespace

StagedFile::StagedFile(const Disk& disk, std::string path)
    : disk_(disk),
      path_(std::move(path)),
      replaced_(disk.locate(path_)),
      target_(disk.system_path(disk.canonical(replaced_.place))) {
  if (replaced_.stamp.kind == FileKind::folder) throw Error("cannot write it: it is a folder").in(path_);
  if (replaced_.stamp.kind == FileKind::other)
    throw Error("cannot write it: it is not a regular file").in(path_);
  disk.folders().sweep(parent_folder(replaced_.place));
}

StagedFile::~StagedFile() {
  discard();
}

void StagedFile::open_temporary() {
  TemporaryFiles& all = temporary_files();
  const std::shared_lock gate(all.gate);
  FolderUse& folders = disk_.folders();
  const std::string folder = parent_folder(replaced_.place);
  folders.enter(folder);
  for (int tries_left = 100; !file_.is_open(); --tries_left) {
    std::string name = target_.substr(0, target_.rfind('/') + 1) + folders.temporary_name();
    file_ = Descriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_.is_open()) {
      temporary_ = std::move(name);
    } else if (errno == ENOENT && tries_left > 0) {
      folders.enter_again(folder);
    } else {
      throw system_error(path_, "write it");
    }
  }
  if (struct stat old{}; replaced_.stamp.kind == FileKind::file && ::stat(target_.c_str(), &old) == 0)
    ::fchmod(file_.number(), old.st_mode & 0777);
  const std::lock_guard lock(all.mutex);
  all.paths.insert(&temporary_);
}

void StagedFile::append(ByteView bytes) {
  if (temporary_.empty()) open_temporary();
  if (!file_.write_all(bytes)) throw system_error(path_, "write it");
  size_ += std::ssize(bytes);
}

void StagedFile::close() {
  if (!file_.close()) closing_fault_ = system_error(path_, "write it");
}

bool StagedFile::finish() {
  append({});
  close();
  if (closing_fault_) throw Error(*closing_fault_);
  const FileStat& old = replaced_.stamp;
  if (old.kind == FileKind::file && old.size == size_ && same_content(temporary_, target_)) discard();
  return !temporary_.empty();
}

bool StagedFile::set(ByteView bytes) {
  const FileStat& old = replaced_.stamp;
  if (old.kind == FileKind::file && old.size == std::ssize(bytes) &&
      std::ranges::equal(disk_.read(path_), bytes))
    return false;
  append(bytes);
  if (!file_.close()) throw system_error(path_, "write it");
  return true;
}

void StagedFile::commit(bool durable) {
  if (temporary_.empty()) return;
  if (!file_.close()) throw system_error(path_, "write it");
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

}  // namespace scanloom
