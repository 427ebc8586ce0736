// Names, text and errors, between Windows' forms and ours.

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "scanloom/base/path.hpp"
#include "scanloom/os/file_system.hpp"
#include "scanloom/os/windows.hpp"

namespace scanloom {
namespace {

int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_INVALID_NAME:
    case ERROR_DELETE_PENDING:
      return ENOENT;
    case ERROR_DIRECTORY:
      return ENOTDIR;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
      return EBUSY;
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
      return EPIPE;
    default:
      const std::error_condition known =
          std::system_category().default_error_condition(static_cast<int>(error));
      return known.category() == std::generic_category() && known.value() != 0 ? known.value() : EIO;
  }
}

std::string reason_of(int error) {
  if (error == EBUSY) return "another program has it open";
  if (error == EROFS) return "it is read-only";
  if (error == EILSEQ)
    return R"(Windows allows no name that holds < > : " | ? or *, ends in a dot or a space, or is a device's, such as CON or NUL)";
  return std::generic_category().message(error);
}

}  // namespace

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), 0);
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), 0);
  const int size = static_cast<int>(text.size());
  narrow.resize(
      WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr, nullptr));
  return narrow;
}

std::wstring long_path(const std::string& path) {
  const std::wstring here =
      text_from([](wchar_t* text, DWORD size) { return GetCurrentDirectoryW(size, text); });
  const std::string whole = lexical_path(join_path(normal_path(to_utf8(here)), normal_path(path)));
  std::wstring wide = to_utf16(whole.starts_with("//") ? "//?/UNC" + whole.substr(1) : "//?/" + whole);
  std::ranges::replace(wide, L'/', L'\\');
  return wide;
}

bool fail_with_last_error() {
  errno = errno_of(GetLastError());
  return false;
}

bool write_all(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!WriteFile(file, bytes.data(), static_cast<DWORD>(std::min<size_t>(bytes.size(), 1 << 24)), &count,
                   nullptr))
      return fail_with_last_error();
  }
  return true;
}

std::string without_case(std::string_view name) {
  std::wstring wide = to_utf16(name);
  const int size = static_cast<int>(wide.size());
  LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide.data(), size, wide.data(), size, nullptr,
                nullptr, 0);
  return to_utf8(wide);
}

Error system_error(const std::string& path, std::string_view action) {
  return Error(fmt::format("cannot {}: {}", action, reason_of(errno))).in(path);
}

}  // namespace scanloom
