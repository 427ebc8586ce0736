#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <random>
#include <thread>
#include <utility>

#include "scanloom/base/platform.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/os/file_system.hpp"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace scanloom {
namespace {

int64_t nanoseconds_of(timespec time) {
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

FileStat stat_from(const struct stat& status) {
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

/// A mark is a read lock on one byte, which a folder can have too.
struct flock byte_range(int type, int64_t first, int64_t last) {
  struct flock range {};
  range.l_type = static_cast<int16_t>(type);
  range.l_start = first;
  range.l_len = last - first + 1;
  return range;
}

class PosixFile : public OpenFile {
 public:
  explicit PosixFile(int number) : number_(number) {}
  ~PosixFile() override { PosixFile::close(); }
  PosixFile(const PosixFile&) = delete;
  PosixFile& operator=(const PosixFile&) = delete;

  [[nodiscard]] FileStat stat() const override {
    struct ::stat status {};
    const bool there = ::fstat(number_, &status) == 0 && (status.st_nlink > 0 || !S_ISDIR(status.st_mode));
    return there ? stat_from(status) : FileStat{};
  }

  int64_t read(std::span<uint8_t> out) override { return ::read(number_, out.data(), out.size()); }

  bool write(ByteView bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::write(number_, bytes.data(), bytes.size());
      if (count < 0) return false;
      bytes = bytes.subspan(count);
    }
    return true;
  }

  bool make_empty() override { return ::ftruncate(number_, 0) == 0; }
  bool flush() override { return ::fsync(number_) == 0; }
  bool close() override { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

  void take_permissions_of(const std::string& path) override {
    if (struct ::stat old{}; ::stat(path.c_str(), &old) == 0) ::fchmod(number_, old.st_mode & 0777);
  }

  bool lock() override {
#ifndef SCANLOOM_LINUX_CALLS
    if (stat().kind == FileKind::folder) return lock_by_mark();
#endif
    return ::flock(number_, LOCK_EX) == 0;
  }

  void mark(int64_t number) override {
    set_mark(F_RDLCK, number);
  }
  [[nodiscard]] bool has_mark(int64_t number) const override {
    return is_marked(number, number);
  }
  [[nodiscard]] bool has_mark_besides(int64_t number) const override {
    return is_marked(1, number - 1) || is_marked(number + 1, last_mark);
  }

 protected:
  [[nodiscard]] int number() const {
    return number_;
  }

 private:
  void set_mark(int type, int64_t number) const {
    struct flock range = byte_range(type, number, number);
    ::fcntl(number_, F_OFD_SETLK, &range);
  }

  [[nodiscard]] bool is_marked(int64_t first, int64_t last) const {
    struct flock range = byte_range(F_WRLCK, first, last);
    return ::fcntl(number_, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  }

  /// On macOS flock would wait for every mark, our own too. So whoever is alone in setting one more mark has
  /// the lock.
  [[nodiscard]] bool lock_by_mark() const {
    for (std::random_device chance;;
         std::this_thread::sleep_for(std::chrono::microseconds(chance() % 4000))) {
      set_mark(F_RDLCK, last_mark + 1);
      if (!has_mark(last_mark + 1)) return true;
      set_mark(F_UNLCK, last_mark + 1);
    }
  }

  int number_;
};

#ifdef SCANLOOM_LINUX_CALLS
/// How many more may be open at once.
std::atomic<int> unnamed_files_left = 0;

class UnnamedFile : public PosixFile {
 public:
  explicit UnnamedFile(int number) : PosixFile(number) { --unnamed_files_left; }
  ~UnnamedFile() override { ++unnamed_files_left; }
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;

  bool give_name(const std::string& path) override {
    // Before Linux 6.10 only root may take the quicker way.
    if (::linkat(number(), "", AT_FDCWD, path.c_str(), AT_EMPTY_PATH) == 0 ||
        ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", number()).c_str(), AT_FDCWD, path.c_str(),
                 AT_SYMLINK_FOLLOW) == 0)
      return true;
    ::lseek(number(), 0, SEEK_SET);
    return false;
  }
};
#endif

int open_flags(FileSystem::Open how) {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  switch (how) {
    case FileSystem::Open::read:
      return O_RDONLY | O_NONBLOCK;
    case FileSystem::Open::read_unless_link:
      return O_RDONLY | O_NONBLOCK | O_NOFOLLOW;
    case FileSystem::Open::folder:
      return O_RDONLY | O_DIRECTORY;
    case FileSystem::Open::create_new:
      return O_WRONLY | O_CREAT | O_EXCL;
    case FileSystem::Open::append:
      break;
  }
  return O_WRONLY | O_CREAT | O_APPEND;
}

class PosixFileSystem : public FileSystem {
 public:
  [[nodiscard]] std::string current_folder() const override {
    return std::filesystem::current_path().string();
  }

  [[nodiscard]] int64_t now() const override {
    timespec time{};
#ifdef SCANLOOM_LINUX_CALLS
    clock_gettime(CLOCK_REALTIME_COARSE, &time);
#else
    // The clock that stamps files may lag this one by a tick.
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec -= 10'000'000;
#endif
    return nanoseconds_of(time);
  }

  [[nodiscard]] FileStat stat(const std::string& path) const override {
    struct ::stat status {};
    return ::stat(path.c_str(), &status) == 0 ? stat_from(status) : FileStat{};
  }

  [[nodiscard]] std::optional<FileStat> stat_unless_link(const std::string& path) const override {
    struct ::stat status {};
    if (::lstat(path.c_str(), &status) != 0) return FileStat{};
    return S_ISLNK(status.st_mode) ? std::nullopt : std::optional(stat_from(status));
  }

  [[nodiscard]] std::optional<std::string> link_target(const std::string& path) const override {
    std::error_code no_link;
    std::string target = std::filesystem::read_symlink(path, no_link).string();
    return no_link ? std::nullopt : std::optional(std::move(target));
  }

  bool list(const std::string& folder,
            const std::function<void(std::string_view, bool)>& visit) const override {
    const auto close_listing = [](DIR* open) { ::closedir(open); };
    const std::unique_ptr<DIR, decltype(close_listing)> listing(::opendir(folder.c_str()));
    if (!listing) return false;
    while (const dirent* entry = ::readdir(listing.get())) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") visit(name, entry->d_type == DT_REG);
    }
    return true;
  }

  std::unique_ptr<OpenFile> open(const std::string& path, Open how) override {
    const int number = ::open(path.c_str(), open_flags(how) | O_CLOEXEC, 0666);
    return number < 0 ? nullptr : std::make_unique<PosixFile>(number);
  }

#ifdef SCANLOOM_LINUX_CALLS
  std::unique_ptr<OpenFile> open_unnamed(const std::string& folder) override {
    const int number =
        unnamed_files_left > 0 ? ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
    return number < 0 ? nullptr : std::make_unique<UnnamedFile>(number);
  }
#endif

  bool make_folder(const std::string& path) override {
    return ::mkdir(path.c_str(), 0777) == 0;
  }
  bool remove_empty_folder(const std::string& path) override {
    return ::rmdir(path.c_str()) == 0;
  }
  bool remove_file(const std::string& path) override {
    return ::unlink(path.c_str()) == 0;
  }
  bool rename(const std::string& from, const std::string& to) override {
    return ::rename(from.c_str(), to.c_str()) == 0;
  }
};

}  // namespace

FileSystem& system_files() {
  // Never destroyed: a signal may arrive while the process exits.
  static auto* const files = new PosixFileSystem;
  return *files;
}

void allow_unnamed_files() {
#ifdef SCANLOOM_LINUX_CALLS
  constexpr int kept_for_other_files = 1024;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  const auto most = static_cast<int>(std::min<rlim_t>(limit.rlim_max, 16384));
  limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, most);
  if (::setrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  // The table of open files grows now, as with several threads each growth would take milliseconds.
  const PosixFile last(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, most - 1));
  unnamed_files_left = most - kept_for_other_files;
#endif
}

std::string without_case(std::string_view name) {
  return lower_case(name);
}

Error system_error(const std::string& path, std::string_view action) {
  return Error(fmt::format("cannot {}: {}", action, std::generic_category().message(errno))).in(path);
}

}  // namespace scanloom
