#include "scanloom/workspace/staged_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {
namespace {

/// Some of the temporary files of the process. They are shared out so that threads seldom meet.
struct alignas(64) TemporaryFiles {
  /// Held while one is made or renamed, and for good by abandon_staged_files.
  std::mutex mutex;
  std::unordered_map<const std::string*, FileSystem*> paths;
};

/// They are one object because a signal ends the whole process.
std::span<TemporaryFiles> all_temporary_files() {
  // Never destroyed: a signal may arrive while the process exits.
  static auto* const files = new std::array<TemporaryFiles, 61>;
  return *files;
}

TemporaryFiles& temporary_files_with(const std::string& path) {
  return all_temporary_files()[reinterpret_cast<uintptr_t>(&path) % all_temporary_files().size()];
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
  TemporaryFiles& known = temporary_files_with(temporary_);
  const std::lock_guard lock(known.mutex);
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
  known.paths.emplace(&temporary_, &disk_.files());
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
  if (old.kind == FileKind::absent && set_unnamed(bytes)) return true;
  append(bytes);
  if (!file_->close()) throw system_error(path_, "write it");
  return true;
}

bool StagedFile::set_unnamed(ByteView bytes) {
  constexpr size_t most_bytes = 1 << 20;
  if (bytes.size() > most_bytes) return false;
  disk_.folders().enter(parent_folder(replaced_.place));
  unnamed_ = disk_.files().open_unnamed(normal_path(parent_folder(target_)));
  if (!unnamed_) return false;
  if (!unnamed_->write(bytes)) throw system_error(path_, "write it");
  size_ = std::ssize(bytes);
  return true;
}

/// When the name is refused, as it is if a file has come meanwhile, the content moves to a hidden file.
bool StagedFile::commit_unnamed() {
  const std::unique_ptr<OpenFile> file = std::move(unnamed_);
  disk_.folders().note_file_put_in_place();
  if (file->give_name(target_)) {
    if (!file->close()) throw system_error(path_, "write it");
    return true;
  }
  Bytes bytes(std::exchange(size_, 0));
  if (file->read(bytes) != std::ssize(bytes)) throw system_error(path_, "write it");
  append(bytes);
  return false;
}

void StagedFile::commit(bool durable) {
  if ((unnamed_ && commit_unnamed()) || temporary_.empty()) return;
  if ((durable && !file_->flush()) || !file_->close()) throw system_error(path_, "write it");
  TemporaryFiles& known = temporary_files_with(temporary_);
  const std::lock_guard lock(known.mutex);
  disk_.folders().note_file_put_in_place();
  if (!disk_.files().rename(temporary_, target_)) throw system_error(path_, "write it");
  known.paths.erase(&temporary_);
  temporary_.clear();
}

void StagedFile::discard() {
  if (temporary_.empty()) return;
  disk_.files().remove_file(temporary_);
  TemporaryFiles& known = temporary_files_with(temporary_);
  const std::lock_guard lock(known.mutex);
  known.paths.erase(&temporary_);
  temporary_.clear();
}

void write_whole_file(const Disk& disk, const std::string& path, ByteView bytes) {
  StagedFile file(disk, path);
  file.set(bytes);
  file.commit();
}

void abandon_staged_files() {
  for (TemporaryFiles& some : all_temporary_files()) some.mutex.lock();
  for (const TemporaryFiles& some : all_temporary_files()) {
    for (const auto& [path, files] : some.paths) files->remove_file(*path);
  }
}

}  // namespace scanloom
