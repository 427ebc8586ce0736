#pragma once

// What the Windows sources share. windows.h makes macros of common words, so they are compiled apart from the
// rest.

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <memory>
#include <string>

namespace scanloom {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
/// Null when the call failed.
using Handle = std::unique_ptr<void, HandleCloser>;

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);
/// The whole path behind `\\?\`, which lifts the limit of 260 characters.
std::wstring long_path(const std::string& path);
/// Sets errno from the system's last error, and returns false.
bool fail_with_last_error();
bool write_all(HANDLE file, std::string_view bytes);

/// The text from a call that fills a buffer, given with its size, and returns the length.
template <typename Call>
std::wstring text_from(Call&& call) {
  std::wstring text(MAX_PATH, 0);
  DWORD length = 0;
  while ((length = call(text.data(), static_cast<DWORD>(text.size()))) >= text.size())
    text.resize(2 * length);
  return text.substr(0, length);
}

}  // namespace scanloom
