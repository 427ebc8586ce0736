#include "scanloom/workspace/disk.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/workspace/folder_use.hpp"
#include "scanloom/workspace/shared_values.hpp"

namespace scanloom {
namespace {

std::atomic<uint64_t> disks_made = 0;

/// Follows `path` from the real folder `place` as the system does, and on past a part that is absent.
std::string follow_links(const FileSystem& files, std::string place, std::string_view path, int& links_left) {
  const std::string_view root = root_of(path);
  if (!root.empty()) place = join_path(place, root);
  for (const std::string_view part : split(path.substr(root.size()), '/')) {
    std::string next = part == ".." ? parent_folder(place) : join_path(place, part);
    const std::optional<std::string> target = files.link_target(next);
    place = !target || --links_left < 0 ? std::move(next) : follow_links(files, place, *target, links_left);
  }
  return place;
}

std::string follow_links(const FileSystem& files, const std::string& place, std::string_view path) {
  int links_left = 40;
  return follow_links(files, place, portable_path(path), links_left);
}

bool is_one_file(const FileStat& a, const FileStat& b) {
  return a.kind != FileKind::absent && a.identity() == b.identity();
}

}  // namespace

struct Disk::Memory {
  explicit Memory(const Disk& disk) : folders(disk) {}

  /// Unlike its address, no other disk ever has it.
  const uint64_t number = ++disks_made;
  std::shared_mutex mutex;
  std::unordered_map<std::string, std::string> real_folders;
  FolderUse folders;
  SharedValues shared_values;
};

Disk::Disk(const std::string& root, FileSystem& files)
    : files_(files),
      prefix_(normal_path(root) == "." ? "" : with_slash(portable_path(root))),
      real_root_(follow_links(files, files.current_folder(), root)),
      memory_(std::make_unique<Memory>(*this)) {}

Disk::~Disk() = default;

SharedValues& Disk::shared_values() const {
  return memory_->shared_values;
}

FolderUse& Disk::folders() const {
  return memory_->folders;
}

std::string Disk::system_path(const std::string& path) const {
  return is_absolute(path) ? path : prefix_ + (path.empty() ? "." : path);
}

std::string Disk::resolved(const std::string& path) const {
  std::string normal = normal_path(path);
  if (normal.find("..") == std::string::npos) return normal;
  const std::string_view root = root_of(normal);
  std::string done = normal_path(root);
  for (const std::string_view part : split(std::string_view(normal).substr(root.size()), '/')) {
    if (part != ".." || done == "." || file_name(done) == "..") {
      done = join_path(done, part);
    } else if (!files_.link_target(system_path(done))) {
      done = normal_path(parent_folder(done));
    } else {
      const std::string above = parent_folder(real_folder(done));
      done = root.empty() ? relative_path(real_root_, above) : above;
    }
  }
  return done;
}

std::string Disk::absolute(const std::string& path) const {
  const std::string whole = join_path(real_root_, resolved(path));
  return whole.find("..") == std::string::npos ? whole : lexical_path(whole);
}

std::string Disk::canonical(const std::string& path) const {
  std::string normal = resolved(path);
  if (!is_absolute(normal) && !normal.starts_with("..")) return normal;
  const std::string whole = absolute(normal);
  return is_at_or_under(whole, real_root_) ? relative_path(real_root_, whole) : whole;
}

std::string Disk::relative(const std::string& path, const std::string& folder) const {
  std::string relative = relative_path(absolute(folder), absolute(path));
  if (!relative.starts_with("..") || real_entry(join_path(folder, relative)) == real_entry(path))
    return relative;
  return relative_path(real_folder(folder), absolute(path));
}

const std::string& Disk::real_folder(std::string_view name) const {
  // A batch asks for one folder many times in a row, where the lock and the hash would show.
  struct Last {
    uint64_t disk = 0;
    const RealFolder* folder = nullptr;
  };
  thread_local Last last;
  if (last.disk != memory_->number || last.folder->first != name)
    last = {memory_->number, &look_up_real_folder(std::string(name))};
  return last.folder->second;
}

const Disk::RealFolder& Disk::look_up_real_folder(const std::string& folder) const {
  {
    const std::shared_lock lock(memory_->mutex);
    const auto known = memory_->real_folders.find(folder);
    if (known != memory_->real_folders.end()) return *known;
  }
  std::string place = follow_links(files_, real_root_, folder);
  const std::lock_guard lock(memory_->mutex);
  return *memory_->real_folders.emplace(folder, std::move(place)).first;
}

std::string Disk::real_entry(const std::string& path) const {
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  if (name.empty() || name == "." || name == ".." || root_of(path) == path) return real_folder(path);
  const std::string& folder = real_folder(std::string_view(path).substr(0, path.size() - name.size()));
  std::string place;
  place.reserve(folder.size() + 1 + name.size());
  place.append(folder).append(folder.ends_with('/') ? "" : "/").append(name);
  return place;
}

Location Disk::locate(const std::string& path) const {
  std::string entry = real_entry(path);
  if (const std::optional<FileStat> plain = prefix_.empty() && !path.empty()
                                                ? files_.stat_unless_link(path)
                                                : files_.stat_unless_link(system_path(path)))
    return {std::move(entry), *plain};
  return {follow_links(files_, parent_folder(entry), file_name(entry)), stat(path)};
}

FileStat Disk::stat(const std::string& path) const {
  return prefix_.empty() && !path.empty() ? files_.stat(path) : files_.stat(system_path(path));
}

bool Disk::is_settled(const FileStat& file) const {
  // Whole seconds come from a file system such as FAT, whose clock ticks every two.
  constexpr int64_t second = 1'000'000'000;
  return file.changed < files_.now() - (file.changed % second == 0 ? 2 * second : 0);
}

Bytes Disk::read(const std::string& path, Location* before) const {
  std::unique_ptr<OpenFile> file = files_.open(system_path(path), FileSystem::Open::read_unless_link);
  const bool link = !file;
  if (link) file = files_.open(system_path(path), FileSystem::Open::read);
  if (!file) throw system_error(path, "read it");
  const FileStat found = file->stat();
  if (found.kind != FileKind::file)
    throw Error(found.kind == FileKind::folder ? "this is a folder, not a file"
                                               : "this is not a regular file")
        .in(path);
  in_file(path, [&] { limits::check(found.size, limits::file_bytes, "bytes in one file"); });
  if (before != nullptr) *before = {link ? real(path) : real_entry(path), found};
  Bytes bytes(found.size);
  for (size_t filled = 0; filled < bytes.size();) {
    const int64_t count = file->read(std::span(bytes).subspan(filled));
    if (count < 0) throw system_error(path, "read it");
    if (count == 0) throw Error("the file shrank while it was read").in(path).hint("try again");
    filled += count;
  }
  return bytes;
}

std::vector<FolderEntry> Disk::entries(const std::string& folder) const {
  std::vector<FolderEntry> found;
  const bool listed = files_.list(system_path(folder), [&](std::string_view name, bool plain_file) {
    FolderEntry& entry = found.emplace_back(FolderEntry{std::string(name)});
    if (plain_file) return;
    entry.kind = stat(join_path(folder, name)).kind;
    entry.link = files_.link_target(system_path(join_path(folder, name))).has_value();
  });
  if (!listed && errno != ENOENT && errno != ENOTDIR) throw system_error(folder, "list the folder");
  return found;
}

std::vector<std::string> Disk::names_starting(const std::string& folder, std::string_view start) const {
  std::vector<std::string> names;
  files_.list(system_path(folder), [&](std::string_view name, bool /*plain_file*/) {
    if (name.starts_with(start)) names.emplace_back(name);
  });
  return names;
}

std::vector<std::string> Disk::make_folders(const std::string& folder) const {
  std::vector<std::string> made;
  // Another run may remove an empty folder that it made at any moment, so a failure may be worth another try.
  for (int tries_left = 100; stat(folder).kind != FileKind::folder; --tries_left) {
    if (stat(folder).kind == FileKind::file)
      throw Error("a folder is needed here, but this is a file").in(folder);
    if (parent_folder(folder) != folder)
      std::ranges::move(make_folders(parent_folder(folder)), std::back_inserter(made));
    if (files_.make_folder(system_path(folder))) {
      made.push_back(folder);
    } else if ((errno != EEXIST && errno != ENOENT) || tries_left <= 0) {
      throw system_error(folder, "make the folder");
    }
  }
  return made;
}

bool Disk::is_respelling(const std::string& place, const std::string& other) const {
  const std::string folder = parent_folder(place);
  if (place == other || !is_one_file(stat(place), stat(other)) ||
      !is_one_file(stat(folder), stat(parent_folder(other))))
    return false;
  // A path that was real when it was recorded may lead through a link by now.
  if (real_entry(place) != place) return false;
  const auto is_listed = [&](const std::string& name) {
    return std::ranges::count(names_starting(folder, name), name) > 0;
  };
  // Two hard links are both listed.
  return file_name(place) == file_name(other) || !is_listed(file_name(place)) || !is_listed(file_name(other));
}

void Disk::respell_name(const std::string& place, const std::string& name) const {
  // Some systems do nothing when a file is renamed to a name that it answers to, so it goes by way of
  // another.
  const std::string between = place + ".scanloom-renaming";
  if (!files_.rename(place, between)) throw system_error(canonical(place), "rename it to " + name);
  if (!files_.rename(between, join_path(parent_folder(place), name)))
    throw system_error(canonical(between), "rename it to " + name);
}

void Disk::respell(std::string place, std::string wanted) const {
  for (; place != wanted && is_one_file(stat(place), stat(wanted));
       place = parent_folder(place), wanted = parent_folder(wanted)) {
    // A folder is renamed for the first of its files, and only ever to a name that it answers to already.
    const std::string name = file_name(wanted);
    const std::string folder = parent_folder(place);
    if (file_name(place) != name && is_one_file(stat(place), stat(join_path(folder, name))) &&
        std::ranges::count(names_starting(folder, name), name) == 0)
      respell_name(place, name);
    if (folder == place) return;
  }
}

void Disk::remove_file(const std::string& path) const {
  if (!files_.remove_file(system_path(path)) && errno != ENOENT) throw system_error(path, "remove it");
}

std::unique_ptr<OpenFile> Disk::open_to_append(const std::string& path) const {
  std::unique_ptr<OpenFile> file = files_.open(system_path(path), FileSystem::Open::append);
  if (!file) throw system_error(path, "write it");
  return file;
}

std::unique_ptr<OpenFile> Disk::lock(const std::string& path) const {
  std::unique_ptr<OpenFile> held = open_to_append(path);
  if (!held->lock()) throw system_error(path, "lock it");
  return held;
}

}  // namespace scanloom
