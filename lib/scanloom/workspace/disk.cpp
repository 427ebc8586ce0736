#include "scanloom/workspace/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"

namespace scanloom {
namespace {

constexpr int64_t nanoseconds_a_second = 1'000'000'000;

int64_t nanoseconds_of(timespec time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * nanoseconds_a_second + time.tv_nsec);
}

Stamp stamp_from(const struct stat& status) {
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

}  // namespace

bool Stamp::settled() const {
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

Error system_error(const std::string& path, std::string_view action) {
  return Error(fmt::format("cannot {}: {}", action, std::generic_category().message(errno))).in(path);
}

Disk::Disk(const std::string& root)
    : prefix_(normal_path(root) == "." ? "" : root + "/"),
      absolute_root_(join_path(std::filesystem::current_path().string(), root)) {}

std::string Disk::system_path(const std::string& path) const {
  return path.starts_with('/') ? path : prefix_ + (path.empty() ? "." : path);
}

std::string Disk::absolute(const std::string& path) const {
  return join_path(absolute_root_, path);
}

std::string Disk::canonical(const std::string& path) const {
  if (!path.starts_with('/') && !path.starts_with("..")) return path;
  const std::string whole = absolute(path);
  return whole == absolute_root_ || is_under(whole, absolute_root_) ? relative(whole, ".") : whole;
}

std::string Disk::relative(const std::string& path, const std::string& folder) const {
  return std::filesystem::path(absolute(path)).lexically_relative(absolute(folder)).generic_string();
}

Stamp Disk::stamp(const std::string& path) const {
  struct stat status {};
  const int result = prefix_.empty() && !path.empty() ? ::stat(path.c_str(), &status)
                                                      : ::stat(system_path(path).c_str(), &status);
  return result == 0 ? stamp_from(status) : Stamp{};
}

Bytes Disk::read(const std::string& path, Stamp* before) const {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  const Descriptor file(::open(system_path(path).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) throw system_error(path, "read it");
  if (!S_ISREG(status.st_mode)) {
    throw Error(S_ISDIR(status.st_mode) ? "this is a folder, not a file" : "this is not a regular file")
        .in(path);
  }
  in_file(path, [&] { limits::check(status.st_size, limits::file_bytes, "bytes in one file"); });
  if (before != nullptr) *before = stamp_from(status);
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
  const auto close_listing = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(::opendir(system_path(folder).c_str()));
  if (!listing && (errno == ENOENT || errno == ENOTDIR)) return {};
  if (!listing) throw system_error(folder, "list the folder");
  std::vector<FolderEntry> found;
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    found.push_back(
        {std::string(name), entry->d_type == DT_REG ? FileKind::file : stamp(join_path(folder, name)).kind});
  }
  return found;
}

std::vector<std::string> Disk::make_folders(const std::string& folder) const {
  if (stamp(folder).kind == FileKind::folder) return {};
  std::vector<std::string> made =
      folder.empty() ? std::vector<std::string>{} : make_folders(parent_folder(folder));
  if (::mkdir(system_path(folder).c_str(), 0777) == 0) {
    made.push_back(folder);
  } else if (errno != EEXIST) {
    throw system_error(folder, "make the folder");
  } else if (stamp(folder).kind != FileKind::folder) {
    throw Error("a folder is needed here, but this is a file").in(folder);
  }
  return made;
}

void Disk::remove_file(const std::string& path) const {
  if (::unlink(system_path(path).c_str()) != 0 && errno != ENOENT) throw system_error(path, "remove it");
}

bool Disk::remove_empty_folder(const std::string& folder) const {
  return ::rmdir(system_path(folder).c_str()) == 0;
}

Descriptor Disk::open_to_append(const std::string& path) const {
  Descriptor file(::open(system_path(path).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file.is_open()) throw system_error(path, "write it");
  return file;
}

Descriptor Disk::lock(const std::string& path) const {
  const int access = stamp(path).kind == FileKind::folder ? O_RDONLY : O_RDWR | O_CREAT;
  Descriptor held(::open(system_path(path).c_str(), access | O_CLOEXEC, 0666));
  if (!held.is_open() || ::flock(held.number(), LOCK_EX) != 0) throw system_error(path, "lock it");
  return held;
}

}  // namespace scanloom
