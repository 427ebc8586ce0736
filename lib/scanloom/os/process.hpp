#pragma once

// What the program needs of the system besides files. All text is UTF-8.

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "scanloom/os/file_system.hpp"

namespace scanloom {

/// Those that this process may use, which taskset or a container may have cut down.
int processor_count();
/// Starts a thread on another processor than the caller's, and leaves it free to move from there. Linux on a
/// virtual machine may otherwise keep both on one for the whole of a short run.
std::thread start_thread_aside(std::function<void()> work);
/// Of the running program's own file.
FileStat program_stat();
/// The program's name and its arguments, given those of main().
std::vector<std::string> program_arguments(int count, char** words);
/// Nothing when the variable is not set.
std::optional<std::string> environment_variable(const char* name);

/// Writes the bytes as they are. False sets errno.
bool write_stdout(std::string_view text);
enum class TextColor : uint8_t { plain, red, yellow };
/// Give a colour only to a terminal. A failure is ignored, as there is nowhere left to report it.
void write_stderr(std::string_view text, TextColor color = TextColor::plain);
bool is_stderr_a_terminal();

/// Has the allocator keep a freed band of rows for the next, rather than give it back to the system.
void keep_freed_memory();
/// Has an idle processor fault in the pages for this many bytes that are about to be allocated.
void prepare_memory(size_t bytes);
/// Makes a closed pipe and a file size limit into write errors. On Ctrl-C and its kin, calls `clean_up` on a
/// thread where locks are safe to take, and then ends by that signal. Call it before any thread is started.
void handle_signals(void (*clean_up)());

}  // namespace scanloom
