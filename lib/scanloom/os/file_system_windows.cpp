// A folder takes no lock on Windows, so its lock and marks are named objects of the kernel. They go when
// their process does, and are seen by every user of this machine, but not by other machines.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <thread>
#include <vector>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/os/file_system.hpp"
#include "scanloom/os/windows.hpp"

namespace scanloom {
namespace {

/// Windows counts tenths of a microsecond from 1601.
int64_t nanoseconds_of(int64_t ticks) {
  return static_cast<int64_t>((static_cast<uint64_t>(ticks) - 116'444'736'000'000'000) * 100);
}

int64_t join_halves(DWORD high, DWORD low) {
  return static_cast<int64_t>(uint64_t{high} << 32 | low);
}

bool fail_with(int reason) {
  errno = reason;
  return false;
}

/// Other programs may go on reading, writing and replacing the file.
Handle open_handle(const std::wstring& path, DWORD access, DWORD creation = OPEN_EXISTING, DWORD flags = 0) {
  HANDLE handle =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  creation, flags | (creation == OPEN_EXISTING ? FILE_FLAG_BACKUP_SEMANTICS : 0), nullptr);
  if (handle != INVALID_HANDLE_VALUE) return Handle(handle);
  fail_with_last_error();
  return nullptr;
}

/// With every link followed.
std::string final_path(HANDLE file) {
  return normal_path(to_utf8(
      text_from([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file, text, size, 0); })));
}

FileStat stat_of(HANDLE file) {
  if (file == nullptr) return {};
  BY_HANDLE_FILE_INFORMATION facts{};
  FILE_BASIC_INFO times{};
  if (!GetFileInformationByHandle(file, &facts) ||
      !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
    return {FileKind::other};
  const auto number = static_cast<uint64_t>(join_halves(facts.nFileIndexHigh, facts.nFileIndexLow));
  const int64_t modified = times.LastWriteTime.QuadPart;
  // Some network drives number no file, and FAT keeps no time of change.
  return {
      (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::folder : FileKind::file,
      facts.dwVolumeSerialNumber,
      number != 0 && number != UINT64_MAX ? number : hash_of(as_bytes(without_case(final_path(file)))).low,
      join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
      nanoseconds_of(modified),
      nanoseconds_of(times.ChangeTime.QuadPart != 0 ? times.ChangeTime.QuadPart : modified)};
}

bool has_attribute(const std::wstring& path, DWORD attribute) {
  const DWORD attributes = GetFileAttributesW(path.c_str());
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute) != 0;
}

/// A symbolic link or a junction. Other reparse points, such as OneDrive's files, are plain files to us.
bool is_link(const std::wstring& path) {
  if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT)) return false;
  const Handle file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
  FILE_ATTRIBUTE_TAG_INFO facts{};
  return file && GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &facts, sizeof facts) &&
         IsReparseTagNameSurrogate(facts.ReparseTag) != 0;
}

/// Virus scanners, indexers and editors hold a file for a moment, so a call that finds it held is tried for
/// two seconds.
template <typename Call>
bool with_patience(Call&& call) {
  for (std::chrono::milliseconds pause(1);; pause *= 2) {
    if (call()) return true;
    if (errno != EBUSY) return false;
    if (pause > std::chrono::milliseconds(1024)) return false;
    std::this_thread::sleep_for(pause);
  }
}

/// Windows denies access to a file that is held open, as to one that is not ours. This tells them apart.
bool fail_to_replace(const std::wstring& path) {
  fail_with_last_error();
  if (errno != EACCES) return false;
  return fail_with(open_handle(path, DELETE) || errno != EACCES ? EBUSY : EACCES);
}

/// On a folder the attribute means something else.
bool is_writable(const std::wstring& path) {
  return !has_attribute(path, FILE_ATTRIBUTE_READONLY) || has_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ||
         fail_with(EROFS);
}

/// Unlike MoveFileEx, this replaces a file whose readers allow it, and they keep the old content. It needs
/// NTFS and Windows 10.
bool replace_open_file(const std::wstring& from, const std::wstring& to) {
  // FileRenameInfoEx and its flags, which MinGW's headers lack.
  constexpr int rename_with_flags = 22;
  constexpr DWORD replace_as_posix_does = 3;
  struct Request {
    DWORD flags = replace_as_posix_does;
    HANDLE folder = nullptr;
    DWORD name_bytes = 0;
    std::array<wchar_t, 1 << 15> name{};
  };
  const auto request = std::make_unique<Request>();
  request->name_bytes =
      static_cast<DWORD>(to.copy(request->name.data(), request->name.size() - 1) * sizeof(wchar_t));
  const Handle file = open_handle(from, DELETE);
  return file &&
         SetFileInformationByHandle(file.get(), static_cast<FILE_INFO_BY_HANDLE_CLASS>(rename_with_flags),
                                    request.get(), sizeof *request);
}

class WindowsFile : public OpenFile {
 public:
  WindowsFile(Handle handle, bool appends) : handle_(std::move(handle)), appends_(appends) {}

  [[nodiscard]] FileStat stat() const override { return stat_of(handle_.get()); }

  int64_t read(std::span<uint8_t> out) override {
    DWORD count = 0;
    if (ReadFile(handle_.get(), out.data(), static_cast<DWORD>(std::min<size_t>(out.size(), 1 << 24)), &count,
                 nullptr))
      return count;
    fail_with_last_error();
    return -1;
  }

  bool write(ByteView bytes) override {
    return (!appends_ || seek(FILE_END)) && write_all(handle_.get(), as_text(bytes));
  }

  bool make_empty() override {
    return seek(FILE_BEGIN) && (SetEndOfFile(handle_.get()) || fail_with_last_error());
  }
  bool flush() override { return FlushFileBuffers(handle_.get()) || fail_with_last_error(); }
  bool close() override { return !handle_ || CloseHandle(handle_.release()) || fail_with_last_error(); }
  // A new file inherits its folder's.
  void take_permissions_of(const std::string& /*path*/) override {}

  bool lock() override {
    // A locked byte cannot be read, so this one lies far past the end.
    OVERLAPPED place{};
    place.OffsetHigh = 1 << 30;
    return LockFileEx(handle_.get(), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &place) || fail_with_last_error();
  }

  void mark(int64_t /*number*/) override {}
  [[nodiscard]] bool has_mark(int64_t /*number*/) const override { return false; }
  [[nodiscard]] bool has_mark_besides(int64_t /*number*/) const override { return false; }

 private:
  bool seek(DWORD to) { return SetFilePointerEx(handle_.get(), {}, nullptr, to) || fail_with_last_error(); }

  Handle handle_;
  bool appends_;
};

/// It holds no handle of the folder, which would keep the user from renaming those above it.
class WindowsFolder : public WindowsFile {
 public:
  WindowsFolder(std::wstring path, const FileStat& stat)
      : WindowsFile(nullptr, false), path_(std::move(path)), identity_(stat.identity()) {}

  [[nodiscard]] FileStat stat() const override {
    const FileStat now = stat_of(open_handle(path_, FILE_READ_ATTRIBUTES).get());
    return now.identity() == identity_ ? now : FileStat{};
  }

  bool lock() override {
    while (!take("lock")) {
      if (errno != EEXIST && errno != EACCES) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  }

  /// Objects cannot be listed, so each mark also takes the first free seat, and says that the seat is its
  /// own.
  void mark(int64_t number) override {
    held_.emplace_back(CreateEventW(nullptr, TRUE, FALSE, object_name(std::to_string(number)).c_str()));
    for (int seat = 0; number != 0 && seat < seats; ++seat) {
      if (!take(fmt::format("seat{}", seat))) continue;
      take(fmt::format("seat{}-{}", seat, number));
      return;
    }
  }

  [[nodiscard]] bool has_mark(int64_t number) const override { return exists(std::to_string(number)); }

  [[nodiscard]] bool has_mark_besides(int64_t number) const override {
    for (int seat = 0; seat < seats; ++seat) {
      if (exists(fmt::format("seat{}", seat)) && !exists(fmt::format("seat{}-{}", seat, number))) return true;
    }
    return false;
  }

 private:
  static constexpr int seats = 32;

  [[nodiscard]] std::wstring object_name(std::string_view what) const {
    return to_utf16(fmt::format("Global\\scanloom-{:x}-{:x}-{}", identity_.first, identity_.second, what));
  }

  [[nodiscard]] bool exists(std::string_view what) const {
    const Handle event(OpenEventW(SYNCHRONIZE, FALSE, object_name(what).c_str()));
    return event || GetLastError() == ERROR_ACCESS_DENIED;
  }

  /// Makes the object and holds it, unless it exists.
  bool take(std::string_view what) {
    const std::wstring name = object_name(what);
    Handle event(CreateEventW(nullptr, TRUE, FALSE, name.c_str()));
    if (!event || GetLastError() == ERROR_ALREADY_EXISTS) return fail_with_last_error();
    held_.push_back(std::move(event));
    return true;
  }

  std::wstring path_;
  std::pair<uint64_t, uint64_t> identity_;
  std::vector<Handle> held_;
};

class WindowsFileSystem : public FileSystem {
 public:
  [[nodiscard]] std::string current_folder() const override {
    // Without short names such as PROGRA~1.
    const std::wstring here = long_path(".");
    const std::wstring spelled =
        text_from([&](wchar_t* text, DWORD size) { return GetLongPathNameW(here.c_str(), text, size); });
    return normal_path(to_utf8(spelled.empty() ? here : spelled));
  }

  [[nodiscard]] int64_t now() const override {
    FILETIME time{};
    GetSystemTimeAsFileTime(&time);
    return nanoseconds_of(join_halves(time.dwHighDateTime, time.dwLowDateTime));
  }

  [[nodiscard]] FileStat stat(const std::string& path) const override {
    return stat_of(open_handle(long_path(path), FILE_READ_ATTRIBUTES).get());
  }

  [[nodiscard]] std::optional<FileStat> stat_unless_link(const std::string& path) const override {
    return is_link(long_path(path)) ? std::nullopt : std::optional(stat(path));
  }

  [[nodiscard]] std::optional<std::string> link_target(const std::string& path) const override {
    const std::wstring link = long_path(path);
    const Handle file = is_link(link) ? open_handle(link, FILE_READ_ATTRIBUTES) : nullptr;
    // A volume that is mounted on a folder may have no other name.
    const std::string target = file ? final_path(file.get()) : "";
    return is_absolute(target) && long_path(target) != link ? std::optional(target) : std::nullopt;
  }

  bool list(const std::string& folder,
            const std::function<void(std::string_view, bool)>& visit) const override {
    WIN32_FIND_DATAW entry{};
    HANDLE first = FindFirstFileExW(long_path(join_path(folder, "*")).c_str(), FindExInfoBasic, &entry,
                                    FindExSearchNameMatch, nullptr, FIND_FIRST_EX_LARGE_FETCH);
    if (first == INVALID_HANDLE_VALUE) return fail_with_last_error();
    const std::unique_ptr<void, decltype(&FindClose)> listing(first, FindClose);
    // Such are Explorer's own files, Thumbs.db and desktop.ini.
    constexpr DWORD systems_own = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
    do {
      const std::string name = to_utf8(entry.cFileName);
      if (name != "." && name != ".." && (entry.dwFileAttributes & systems_own) != systems_own)
        visit(name,
              (entry.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) == 0);
    } while (FindNextFileW(first, &entry));
    return GetLastError() == ERROR_NO_MORE_FILES || fail_with_last_error();
  }

  std::unique_ptr<OpenFile> open(const std::string& path, Open how) override {
    const std::wstring name = long_path(path);
    if (how == Open::folder) {
      const FileStat found = stat(path);
      if (found.kind == FileKind::folder) return std::make_unique<WindowsFolder>(name, found);
      errno = found.kind == FileKind::absent ? ENOENT : ENOTDIR;
      return nullptr;
    }
    if (how == Open::read_unless_link && is_link(name)) return nullptr;
    const DWORD creation = how == Open::create_new ? CREATE_NEW
                           : how == Open::append   ? OPEN_ALWAYS
                                                   : OPEN_EXISTING;
    Handle file;
    with_patience([&] {
      file = open_handle(
          name, creation == OPEN_EXISTING ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES, creation);
      return file != nullptr;
    });
    return file ? std::make_unique<WindowsFile>(std::move(file), how == Open::append) : nullptr;
  }

  [[nodiscard]] bool allows_name(const std::string& path) const override {
    return is_windows_name(file_name(path)) || fail_with(EILSEQ);
  }

  bool make_folder(const std::string& path) override {
    return allows_name(path) &&
           (CreateDirectoryW(long_path(path).c_str(), nullptr) || fail_with_last_error());
  }

  bool remove_empty_folder(const std::string& path) override {
    // RemoveDirectory would take a junction too, whatever it leads to.
    const std::wstring name = long_path(path);
    return is_link(name) ? fail_with(ENOTDIR) : RemoveDirectoryW(name.c_str()) || fail_with_last_error();
  }

  bool remove_file(const std::string& path) override {
    const std::wstring name = long_path(path);
    return is_writable(name) &&
           with_patience([&] { return DeleteFileW(name.c_str()) || fail_to_replace(name); });
  }

  bool rename(const std::string& from, const std::string& to) override {
    const std::wstring source = long_path(from);
    const std::wstring target = long_path(to);
    const DWORD flags = has_attribute(source, FILE_ATTRIBUTE_DIRECTORY) ? 0 : MOVEFILE_REPLACE_EXISTING;
    return is_writable(target) && with_patience([&] {
             if (MoveFileExW(source.c_str(), target.c_str(), flags)) return true;
             fail_to_replace(target);
             return errno == EBUSY && (replace_open_file(source, target) || fail_with(EBUSY));
           });
  }
};

}  // namespace

void allow_unnamed_files() {}

FileSystem& system_files() {
  // Never destroyed: Ctrl-C may arrive while the process exits.
  static auto* const files = new WindowsFileSystem;
  return *files;
}

}  // namespace scanloom
