#include "scanloom/workspace/staged_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {
namespace {

/// The temporary files of the process. It is one object because a signal ends the whole process.
struct TemporaryFiles {
  /// Held shared while a file is made, and for good by abandon_staged_files.
  std::shared_mutex gate;
  std::mutex mutex;
  std::unordered_map<const std::string*, FileSystem*> paths;
};

TemporaryFiles& temporary_files() {
  // Never destroyed: a signal may arrive while the process exits.
  static auto* const files = new TemporaryFiles;
  return *files;
}

/// Whether two files of one size are equal, read in pieces since a render may be larger than memory.
bool same_content(FileSystem& files, const std::string& first, const std::string& second) {
  const auto a = files.open(first, FileSystem::Open::read);
  const auto b = files.open(second, FileSystem::Open::read);
  if (!a || !b) return false;
  std::array<Bytes, 2> pieces{Bytes(1 << 16), Bytes(1 << 16)};
  for (;;) {
    const int64_t count = a->read(pieces[0]);
    if (count <= 0) return count == 0;
    if (b->read(std::span(pieces[1]).first(count)) != count || pieces[0] != pieces[1]) return false;
  }
}

/// Also sweeps the file's folder. In an empty folder it spares the look, which would wait for each other
/// thread that makes a file there.
Location locate_to_write(const Disk& disk, const std::string& path) {
  std::string entry = disk.real_entry(path);
  if (disk.folders().sweep(parent_folder(entry))) return {std::move(entry), {}};
  Location found = disk.locate(path);
  if (found.place != entry) disk.folders().sweep(parent_folder(found.place));
  return found;
}

}  // namespace

StagedFile::StagedFile(const Disk& disk, std::string path)
    : disk_(disk),
      path_(std::move(path)),
      replaced_(locate_to_write(disk, path_)),
      target_(disk.system_path(disk.canonical(replaced_.place))) {
  if (!disk.files().allows_name(path_)) throw system_error(path_, "write it");
  if (replaced_.stat.kind == FileKind::folder) throw Error("cannot write it: it is a folder").in(path_);
  if (replaced_.stat.kind == FileKind::other)
    throw Error("cannot write it: it is not a regular file").in(path_);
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
  for (int tries_left = 100; !file_; --tries_left) {
    std::string name = target_.substr(0, target_.rfind('/') + 1) + folders.temporary_name();
    file_ = disk_.files().open(name, FileSystem::Open::create_new);
    if (file_) {
      temporary_ = std::move(name);
    } else if (errno == ENOENT && tries_left > 0) {
      folders.enter_again(folder);
    } else {
      throw system_error(path_, "write it");
    }
  }
  if (replaced_.stat.kind == FileKind::file) file_->take_permissions_of(target_);
  const std::lock_guard lock(all.mutex);
  all.paths.emplace(&temporary_, &disk_.files());
}

void StagedFile::append(ByteView bytes) {
  if (temporary_.empty()) open_temporary();
  if (!bytes.empty() && !file_->write(bytes)) throw system_error(path_, "write it");
  size_ += std::ssize(bytes);
}

void StagedFile::close() {
  if (file_ && !file_->close()) closing_fault_ = system_error(path_, "write it");
}

bool StagedFile::finish() {
  append({});
  close();
  if (closing_fault_) throw Error(*closing_fault_);
  const FileStat& old = replaced_.stat;
  if (old.kind == FileKind::file && old.size == size_ && same_content(disk_.files(), temporary_, target_))
    discard();
  return !temporary_.empty();
}

bool StagedFile::set(ByteView bytes) {
  const FileStat& old = replaced_.stat;
  if (old.kind == FileKind::file && old.size == std::ssize(bytes) &&
      std::ranges::equal(disk_.read(path_), bytes))
    return false;
  append(bytes);
  if (!file_->close()) throw system_error(path_, "write it");
  return true;
}

void StagedFile::commit(bool durable) {
  if (temporary_.empty()) return;
  if ((durable && !file_->flush()) || !file_->close()) throw system_error(path_, "write it");
  TemporaryFiles& all = temporary_files();
  const std::shared_lock gate(all.gate);
  disk_.folders().note_file_put_in_place();
  if (!disk_.files().rename(temporary_, target_)) throw system_error(path_, "write it");
  const std::lock_guard lock(all.mutex);
  all.paths.erase(&temporary_);
  temporary_.clear();
}

void StagedFile::discard() {
  if (temporary_.empty()) return;
  disk_.files().remove_file(temporary_);
  const std::lock_guard lock(temporary_files().mutex);
  temporary_files().paths.erase(&temporary_);
  temporary_.clear();
}

void write_whole_file(const Disk& disk, const std::string& path, ByteView bytes) {
  StagedFile file(disk, path);
  file.set(bytes);
  file.commit();
}

void abandon_staged_files() {
  TemporaryFiles& all = temporary_files();
  all.gate.lock();
  all.mutex.lock();
  for (const auto& [path, files] : all.paths) files->remove_file(*path);
}

}  // namespace scanloom
