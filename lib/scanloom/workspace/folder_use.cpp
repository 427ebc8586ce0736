// A mark is a read lock on one byte of an open folder. Byte 0 says "about to be removed". Whoever enters or
// removes a folder sets its own byte and then looks at the other's, so at least one of them sees the other.

#include "scanloom/workspace/folder_use.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <thread>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// A temporary file is named `.scanloom-tmp-<run>-<number>`.
constexpr std::string_view temporary_prefix = ".scanloom-tmp-";
constexpr int64_t removal_byte = 0;
constexpr int64_t last_run_byte = int64_t{1} << 62;
/// After this many marks, each goes one folder higher and so covers more. That bounds the open files.
constexpr size_t marks_a_level = 8;

Descriptor open_folder(const std::string& folder) {
  return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

struct flock byte_range(int type, int64_t first, int64_t last) {
  struct flock range {};
  range.l_type = static_cast<int16_t>(type);
  range.l_start = first;
  range.l_len = last - first + 1;
  return range;
}

void lock_byte(const Descriptor& folder, int64_t byte) {
  struct flock range = byte_range(F_RDLCK, byte, byte);
  ::fcntl(folder.number(), F_OFD_SETLK, &range);
}

bool has_lock(const Descriptor& folder, int64_t first, int64_t last) {
  struct flock range = byte_range(F_WRLCK, first, last);
  return ::fcntl(folder.number(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

bool is_marked_at_or_above(std::string folder, int64_t first_run, int64_t last_run) {
  for (; !has_lock(open_folder(folder), first_run, last_run); folder = parent_folder(folder)) {
    if (folder == "/") return false;
  }
  return true;
}

int64_t random_run_number() {
  std::random_device source;
  return std::uniform_int_distribution<int64_t>(int64_t{1} << 32, last_run_byte - 1)(source);
}

}  // namespace

FolderUse::FolderUse(const Disk& disk) : disk_(disk), run_(random_run_number()) {}

void FolderUse::enter(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (entered_.contains(folder)) return;
  if (log_) log_(folder);
  do {
    for (const std::string& made : disk_.make_folders(disk_.canonical(folder)))
      made_.insert(disk_.absolute(made));
  } while (!mark(folder));
  entered_.insert(folder);
}

void FolderUse::enter_again(const std::string& folder) {
  {
    const std::lock_guard lock(mutex_);
    entered_.erase(folder);
    marks_.erase(folder);
  }
  enter(folder);
}

/// Returns false when the folder was removed meanwhile.
bool FolderUse::mark(const std::string& folder) {
  std::string marked = folder;
  for (size_t level = marks_.size() / marks_a_level; level > 0; --level) marked = parent_folder(marked);
  for (const auto& held : marks_) {
    if (held.first == marked || (marked != folder && is_under(folder, held.first))) return true;
  }
  Descriptor opened = open_folder(marked);
  // A folder that may be written but not read cannot be marked, nor swept by another run.
  if (!opened.is_open()) return errno != ENOENT;
  lock_byte(opened, run_);
  while (has_lock(opened, removal_byte, removal_byte))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (struct stat status{}; ::fstat(opened.number(), &status) == 0 && status.st_nlink == 0) return false;
  marks_.emplace(marked, std::move(opened));
  return true;
}

Descriptor FolderUse::lock(const std::string& folder) {
  for (enter(folder);; enter_again(folder)) {
    Descriptor held = open_folder(folder);
    if (held.is_open() && ::flock(held.number(), LOCK_EX) == 0) return held;
    if (errno != ENOENT) throw system_error(disk_.canonical(folder), "lock it");
  }
}

void FolderUse::log_to(std::function<void(const std::string&)> log) {
  const std::lock_guard lock(mutex_);
  log_ = std::move(log);
}

std::string FolderUse::temporary_name() {
  const std::lock_guard lock(mutex_);
  return fmt::format("{}{}-{}", temporary_prefix, run_, names_given_++);
}

void FolderUse::sweep(const std::string& folder) {
  if (const std::lock_guard lock(mutex_); !swept_.insert(folder).second) return;
  std::map<int64_t, bool> alive{{run_, true}};
  for (const std::string& name : disk_.names_starting(folder, temporary_prefix)) {
    const std::optional<int64_t> run =
        parse_integer(split(std::string_view(name).substr(temporary_prefix.size()), '-')[0]);
    if (!run || *run <= removal_byte) continue;
    if (!alive.contains(*run)) alive[*run] = is_marked_at_or_above(folder, *run, *run);
    // One that another user left may not be ours to remove, and does no harm.
    if (!alive[*run]) ::unlink(join_path(folder, name).c_str());
  }
}

bool FolderUse::is_shared(const std::string& folder) const {
  return is_marked_at_or_above(folder, removal_byte + 1, run_ - 1) ||
         is_marked_at_or_above(folder, run_ + 1, last_run_byte);
}

bool FolderUse::remove_if_unused(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const Descriptor opened = open_folder(folder);
  lock_byte(opened, removal_byte);
  const bool marked =
      has_lock(opened, removal_byte + 1, run_ - 1) || has_lock(opened, run_ + 1, last_run_byte);
  if (marked || ::rmdir(folder.c_str()) != 0) return false;
  entered_.erase(folder);
  marks_.erase(folder);
  return true;
}

void FolderUse::remove_unfilled() {
  for (const std::string& folder : std::exchange(made_, {})) remove_if_unused(folder);
}

}  // namespace scanloom
