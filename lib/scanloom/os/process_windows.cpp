#include <algorithm>
#include <thread>

#include "scanloom/os/process.hpp"
#include "scanloom/os/windows.hpp"
// It needs windows.h first.
#include <shellapi.h>

namespace scanloom {
namespace {

bool is_console(HANDLE stream) {
  DWORD mode = 0;
  return GetConsoleMode(stream, &mode) != 0;
}

/// A console is given UTF-16, so that its code page does not matter. Files and pipes get the bytes.
bool write_stream(HANDLE stream, std::string_view text) {
  if (!is_console(stream)) return write_all(stream, text);
  const std::wstring wide = to_utf16(text);
  DWORD count = 0;
  return WriteConsoleW(stream, wide.data(), static_cast<DWORD>(wide.size()), &count, nullptr) ||
         fail_with_last_error();
}

}  // namespace

int processor_count() {
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::thread start_thread_aside(std::function<void()> work) {
  return std::thread(std::move(work));
}

FileStat program_stat() {
  return system_files().stat(
      to_utf8(text_from([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); })));
}

std::vector<std::string> program_arguments(int /*count*/, char** /*words*/) {
  // Those of main() have been through the code page, which loses most letters.
  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&LocalFree)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                              LocalFree);
  std::vector<std::string> arguments(count);
  std::transform(words.get(), words.get() + count, arguments.begin(), to_utf8);
  return arguments;
}

std::optional<std::string> environment_variable(const char* name) {
  const std::wstring wide = to_utf16(name);
  if (GetEnvironmentVariableW(wide.c_str(), nullptr, 0) == 0) return std::nullopt;
  return to_utf8(text_from(
      [&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(wide.c_str(), text, size); }));
}

bool write_stdout(std::string_view text) {
  return write_stream(GetStdHandle(STD_OUTPUT_HANDLE), text);
}

void write_stderr(std::string_view text, TextColor color) {
  HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO before{};
  const bool colored = color != TextColor::plain && GetConsoleScreenBufferInfo(stream, &before);
  const int letters =
      FOREGROUND_INTENSITY | FOREGROUND_RED | (color == TextColor::yellow ? FOREGROUND_GREEN : 0);
  if (colored) SetConsoleTextAttribute(stream, static_cast<WORD>((before.wAttributes & ~0xF) | letters));
  write_stream(stream, text);
  if (colored) SetConsoleTextAttribute(stream, before.wAttributes);
}

bool is_stderr_a_terminal() {
  return is_console(GetStdHandle(STD_ERROR_HANDLE));
}

void keep_freed_memory() {}

void prepare_memory(size_t /*bytes*/) {}

void handle_signals(void (*clean_up)()) {
  static void (*const on_ending)() = clean_up;
  // Windows calls this on a thread of its own.
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        on_ending();
        return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
      },
      TRUE);
}

}  // namespace scanloom
