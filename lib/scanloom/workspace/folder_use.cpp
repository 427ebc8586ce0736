// A run marks an open folder with its own number. Mark 0 says "about to be removed". Whoever enters or
// removes a folder sets its own mark and then looks for the other's, so at least one of them sees the other.

#include "scanloom/workspace/folder_use.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <thread>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

/// A temporary file is named `.scanloom-tmp-<run>-<number>`.
constexpr std::string_view temporary_prefix = ".scanloom-tmp-";
constexpr int64_t removal_mark = 0;
/// After this many marks, each goes one folder higher and so covers more. That bounds the open files.
constexpr size_t marks_a_level = 8;

bool is_marked_at_or_above(FileSystem& files, std::string folder,
                           const std::function<bool(const OpenFile&)>& is_marked) {
  for (;; folder = parent_folder(folder)) {
    const auto opened = files.open(folder, FileSystem::Open::folder);
    if (opened && is_marked(*opened)) return true;
    if (root_of(folder) == folder) return false;
  }
}

int64_t random_run_number() {
  std::random_device source;
  return std::uniform_int_distribution<int64_t>(int64_t{1} << 32, OpenFile::last_mark)(source);
}

}  // namespace

FolderUse::FolderUse(const Disk& disk) : disk_(disk), run_(random_run_number()) {}

void FolderUse::enter(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (entered_.contains(folder)) return;
  if (log_) log_(folder);
  do {
    for (const std::string& made : disk_.make_folders(disk_.canonical(folder))) {
      const std::string& place = *made_.insert(disk_.absolute(made)).first;
      if (const auto above = swept_.find(parent_folder(place)); above != swept_.end()) above->second = false;
    }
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
  auto opened = disk_.files().open(marked, FileSystem::Open::folder);
  // A folder that may be written but not read cannot be marked, nor swept by another run.
  if (!opened) return errno != ENOENT;
  opened->mark(run_);
  while (opened->has_mark(removal_mark)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (opened->stat().kind == FileKind::absent) return false;
  marks_.emplace(marked, std::move(opened));
  return true;
}

std::unique_ptr<OpenFile> FolderUse::lock(const std::string& folder) {
  for (enter(folder);; enter_again(folder)) {
    auto held = disk_.files().open(folder, FileSystem::Open::folder);
    if (held && held->lock()) return held;
    if (errno != ENOENT) throw system_error(disk_.canonical(folder), "lock it");
  }
}

void FolderUse::log_to(std::function<void(const std::string&)> log) {
  const std::lock_guard lock(mutex_);
  log_ = std::move(log);
}

std::string FolderUse::temporary_name() {
  return fmt::format("{}{}-{}", temporary_prefix, run_, names_given_++);
}

bool FolderUse::sweep(const std::string& folder) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto [known, is_new] = swept_.try_emplace(folder); !is_new)
      return known->second && !any_put_in_place_;
  }
  std::vector<std::string> temporaries;
  bool others = false;
  const bool listed = disk_.files().list(folder, [&](std::string_view name, bool /*plain_file*/) {
    if (name.starts_with(temporary_prefix))
      temporaries.emplace_back(name);
    else
      others = true;
  }) || errno == ENOENT;
  std::map<int64_t, bool> alive{{run_, true}};
  for (const std::string& name : temporaries) {
    const std::optional<int64_t> run =
        parse_integer(split(std::string_view(name).substr(temporary_prefix.size()), '-')[0]);
    if (!run || *run <= removal_mark || *run > OpenFile::last_mark) continue;
    if (!alive.contains(*run))
      alive[*run] = is_marked_at_or_above(disk_.files(), folder,
                                          [&](const OpenFile& each) { return each.has_mark(*run); });
    // One that another user left may not be ours to remove, and does no harm.
    if (!alive[*run]) disk_.files().remove_file(join_path(folder, name));
  }
  const std::lock_guard lock(mutex_);
  return (swept_[folder] = listed && !others) && !any_put_in_place_;
}

bool FolderUse::is_shared(const std::string& folder) const {
  return is_marked_at_or_above(disk_.files(), folder,
                               [&](const OpenFile& each) { return each.has_mark_besides(run_); });
}

bool FolderUse::ignores_case(const std::string& folder) {
  enter(folder);
  const std::string name = temporary_name();
  if (!disk_.files().open(join_path(folder, name + "A"), FileSystem::Open::create_new)) return false;
  const bool found = disk_.stat(join_path(folder, name + "a")).kind == FileKind::file;
  disk_.files().remove_file(join_path(folder, name + "A"));
  return found;
}

bool FolderUse::remove_if_unused(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto opened = disk_.files().open(folder, FileSystem::Open::folder);
  if (!opened) return false;
  opened->mark(removal_mark);
  if (opened->has_mark_besides(run_) || !disk_.files().remove_empty_folder(folder)) return false;
  entered_.erase(folder);
  marks_.erase(folder);
  return true;
}

void FolderUse::remove_unfilled() {
  for (const std::string& folder : std::exchange(made_, {})) remove_if_unused(folder);
}

}  // namespace scanloom
