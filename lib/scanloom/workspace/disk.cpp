#include "scanloom/workspace/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/workspace/folder_use.hpp"

namespace scanloom {
namespace {

constexpr int64_t nanoseconds_a_second = 1'000'000'000;

int64_t nanoseconds_of(timespec time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * nanoseconds_a_second + time.tv_nsec);
}

FileStat stamp_from(const struct stat& status) {
  const FileKind kind = S_ISREG(status.st_mode)   ? FileKind::file
                        : S_ISDIR(status.st_mode) ? FileKind::folder
                                                  : FileKind::other;
  return {kind,
          status.st_dev,
          status.st_ino,
          status.st_size,
          nanoseconds_of(status.st_mtim),
          nanoseconds_of(status.st_ctim)};
}

/// Follows `path` from the real folder `place` as the system does, and on past a part that is absent.
std::string follow_links(std::string place, std::string_view path, int& links_left) {
  if (path.starts_with('/')) place = "/";
  for (const std::string_view part : split(path, '/')) {
    std::string next = part == ".." ? parent_folder(place) : join_path(place, part);
    std::error_code no_link;
    const std::string target = std::filesystem::read_symlink(next, no_link).string();
    place = no_link || --links_left < 0 ? std::move(next) : follow_links(place, target, links_left);
  }
  return place;
}

std::string follow_links(const std::string& place, std::string_view path) {
  int links_left = 40;
  return follow_links(place, path, links_left);
}

/// Calls `visit` on each entry. Returns false, with errno set, when the folder cannot be listed.
template <typename Visit>
bool for_each_entry(const std::string& folder, Visit&& visit) {
  const auto close_listing = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(::opendir(folder.c_str()));
  if (!listing) return false;
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") visit(name, entry->d_type == DT_REG);
  }
  return true;
}

bool is_link(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_symlink(path, unreadable);
}

}  // namespace

bool FileStat::settled() const {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  // Whole seconds come from a file system such as FAT, whose clock ticks every two.
  const int64_t tick = changed % nanoseconds_a_second == 0 ? 2 * nanoseconds_a_second : 0;
  return changed < nanoseconds_of(now) - tick;
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  close();
}

bool Descriptor::write_all(ByteView bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool Descriptor::close() {
  return !is_open() || ::close(std::exchange(number_, -1)) == 0;
}

bool Descriptor::make_empty() const {
  return ::ftruncate(number_, 0) == 0;
}

Error system_error(const std::string& path, std::string_view action) {
  return Error(fmt::format("cannot {}: {}", action, std::generic_category().message(errno))).in(path);
}

struct Disk::Memory {
  explicit Memory(const Disk& disk) : folders(disk) {}

  std::shared_mutex mutex;
  std::unordered_map<std::string, std::string> real_folders;
  FolderUse folders;
};

Disk::Disk(const std::string& root)
    : prefix_(normal_path(root) == "." ? "" : root + "/"),
      real_root_(follow_links(std::filesystem::current_path().string(), root)),
      memory_(std::make_unique<Memory>(*this)) {}

Disk::~Disk() = default;

FolderUse& Disk::folders() const {
  return memory_->folders;
}

std::string Disk::system_path(const std::string& path) const {
  return path.starts_with('/') ? path : prefix_ + (path.empty() ? "." : path);
}

std::string Disk::resolved(const std::string& path) const {
  if (path.find("..") == std::string::npos) return normal_path(path);
  std::string done = path.starts_with('/') ? "/" : ".";
  for (const std::string_view part : split(path, '/')) {
    if (part != ".." || done == "." || file_name(done) == "..") {
      done = join_path(done, part);
    } else if (!is_link(system_path(done))) {
      done = normal_path(parent_folder(done));
    } else {
      const std::string above = parent_folder(real_folder(done));
      done = path.starts_with('/') ? above : relative_path(real_root_, above);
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
  if (!normal.starts_with('/') && !normal.starts_with("..")) return normal;
  const std::string whole = absolute(normal);
  return is_at_or_under(whole, real_root_) ? relative_path(real_root_, whole) : whole;
}

std::string Disk::relative(const std::string& path, const std::string& folder) const {
  const std::string relative = relative_path(absolute(folder), absolute(path));
  if (!relative.starts_with("..") || real_entry(join_path(folder, relative)) == real_entry(path))
    return relative;
  return relative_path(real_folder(folder), absolute(path));
}

const std::string& Disk::real_folder(const std::string& folder) const {
  {
    const std::shared_lock lock(memory_->mutex);
    const auto known = memory_->real_folders.find(folder);
    if (known != memory_->real_folders.end()) return known->second;
  }
  std::string place = follow_links(real_root_, folder);
  const std::lock_guard lock(memory_->mutex);
  return memory_->real_folders.emplace(folder, std::move(place)).first->second;
}

std::string Disk::real_entry(const std::string& path) const {
  const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
  if (name.empty() || name == "." || name == "..") return real_folder(path);
  const std::string& folder = real_folder(parent_folder(path));
  std::string place;
  place.reserve(folder.size() + 1 + name.size());
  place.append(folder).append(folder == "/" ? "" : "/").append(name);
  return place;
}

Location Disk::locate(const std::string& path) const {
  std::string entry = real_entry(path);
  struct stat status {};
  if (::lstat(system_path(path).c_str(), &status) != 0) return {std::move(entry), {}};
  if (!S_ISLNK(status.st_mode)) return {std::move(entry), stamp_from(status)};
  return {follow_links(parent_folder(entry), file_name(entry)), stamp(path)};
}

FileStat Disk::stamp(const std::string& path) const {
  struct stat status {};
  const int result = prefix_.empty() && !path.empty() ? ::stat(path.c_str(), &status)
                                                      : ::stat(system_path(path).c_str(), &status);
  return result == 0 ? stamp_from(status) : FileStat{};
}

Bytes Disk::read(const std::string& path, Location* before) const {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  constexpr int to_read = O_RDONLY | O_CLOEXEC | O_NONBLOCK;
  Descriptor file(::open(system_path(path).c_str(), to_read | O_NOFOLLOW));
  const bool link = !file.is_open();
  if (link) file = Descriptor(::open(system_path(path).c_str(), to_read));
  struct stat status {};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) throw system_error(path, "read it");
  if (!S_ISREG(status.st_mode)) {
    throw Error(S_ISDIR(status.st_mode) ? "this is a folder, not a file" : "this is not a regular file")
        .in(path);
  }
  in_file(path, [&] { limits::check(status.st_size, limits::file_bytes, "bytes in one file"); });
  if (before != nullptr) *before = {link ? real(path) : real_entry(path), stamp_from(status)};
  Bytes bytes(status.st_size);
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t count = ::read(file.number(), bytes.data() + filled, bytes.size() - filled);
    if (count < 0) throw system_error(path, "read it");
    if (count == 0) throw Error("the file shrank while it was read").in(path).hint("try again");
    filled += count;
  }
  return bytes;
}

std::vector<FolderEntry> Disk::entries(const std::string& folder) const {
  std::vector<FolderEntry> found;
  const bool listed = for_each_entry(system_path(folder), [&](std::string_view name, bool plain_file) {
    FolderEntry& entry = found.emplace_back(FolderEntry{std::string(name)});
    if (plain_file) return;
    entry.kind = stamp(join_path(folder, name)).kind;
    entry.link = is_link(system_path(join_path(folder, name)));
  });
  if (!listed && errno != ENOENT && errno != ENOTDIR) throw system_error(folder, "list the folder");
  return found;
}

std::vector<std::string> Disk::names_starting(const std::string& folder, std::string_view start) const {
  std::vector<std::string> names;
  for_each_entry(system_path(folder), [&](std::string_view name, bool /*plain_file*/) {
    if (name.starts_with(start)) names.emplace_back(name);
  });
  return names;
}

std::vector<std::string> Disk::make_folders(const std::string& folder) const {
  std::vector<std::string> made;
  // Another run may remove an empty folder that it made at any moment, so a failure may be worth another try.
  for (int tries_left = 100; stamp(folder).kind != FileKind::folder; --tries_left) {
    if (stamp(folder).kind == FileKind::file)
      throw Error("a folder is needed here, but this is a file").in(folder);
    if (!folder.empty()) std::ranges::move(make_folders(parent_folder(folder)), std::back_inserter(made));
    if (::mkdir(system_path(folder).c_str(), 0777) == 0) {
      made.push_back(folder);
    } else if ((errno != EEXIST && errno != ENOENT) || tries_left <= 0) {
      throw system_error(folder, "make the folder");
    }
  }
  return made;
}

void Disk::remove_file(const std::string& path) const {
  if (::unlink(system_path(path).c_str()) != 0 && errno != ENOENT) throw system_error(path, "remove it");
}

Descriptor Disk::open_to_append(const std::string& path) const {
  Descriptor file(::open(system_path(path).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file.is_open()) throw system_error(path, "write it");
  return file;
}

Descriptor Disk::lock(const std::string& path) const {
  Descriptor held = open_to_append(path);
  if (::flock(held.number(), LOCK_EX) != 0) throw system_error(path, "lock it");
  return held;
}

}  // namespace scanloom
