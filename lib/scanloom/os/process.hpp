#pragma once

// What the program needs of the system besides files.

#include <functional>
#include <string>

#include "scanloom/os/file_system.hpp"

namespace scanloom {

/// Those that this process may use, which taskset or a container may have cut down.
int processor_count();
/// Of the running program's own file.
FileStat program_stat();
bool is_stderr_a_terminal();

/// Has the allocator keep a freed band of rows for the next, rather than give it back to the system.
void keep_freed_memory();
/// Makes a closed pipe and a file size limit into write errors. On Ctrl-C and its kin, calls `clean_up` on a
/// thread where locks are safe to take, and then ends by that signal. Call it before any thread is started.
void handle_signals(void (*clean_up)());

/// Whether one part of a glob matches a name, in any letter case.
bool matches_glob(const std::string& pattern, const std::string& name);

}  // namespace scanloom
