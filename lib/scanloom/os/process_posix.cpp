#include <fmt/format.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <memory>
#include <system_error>
#include <thread>

#include "scanloom/os/process.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace scanloom {

int processor_count() {
#ifdef __linux__
  // Unlike hardware_concurrency, this follows taskset and container CPU sets.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::thread start_thread_aside(std::function<void()> work) {
#ifdef __linux__
  cpu_set_t allowed;
  const int here = sched_getcpu();
  if (here >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    std::promise<void> moved;
    std::thread thread([allowed, once_moved = moved.get_future(), run = std::move(work)] {
      once_moved.wait();
      sched_setaffinity(0, sizeof allowed, &allowed);
      run();
    });
    CPU_CLR(here, &allowed);
    // With no other processor this fails, and changes nothing.
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
    moved.set_value();
    return thread;
  }
#endif
  return std::thread(std::move(work));
}

FileStat program_stat() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  uint32_t size = path.size();
  return _NSGetExecutablePath(path.data(), &size) == 0 ? system_files().stat(path.data()) : FileStat{};
#else
  return system_files().stat("/proc/self/exe");
#endif
}

std::vector<std::string> program_arguments(int count, char** words) {
  return {words, words + count};
}

std::optional<std::string> environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

bool write_stdout(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
}

void write_stderr(std::string_view text, TextColor color) {
  const std::string shown = color == TextColor::plain
                                ? std::string(text)
                                : fmt::format("\x1b[1;{}m{}\x1b[0m", color == TextColor::red ? 31 : 33, text);
  static_cast<void>(std::fwrite(shown.data(), 1, shown.size(), stderr));
}

bool is_stderr_a_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

/// A larger block is mapped by itself.
[[maybe_unused]] constexpr size_t most_from_heap = 16 << 20;

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, most_from_heap);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  // Gathering up the fast bins would cost a batch more than they save.
  mallopt(M_MXFAST, 0);
  // Another thread's heap starts with this much, and beyond it grows by a system call for each page or two.
  mallopt(M_TOP_PAD, 8 << 20);
#endif
}

void prepare_memory([[maybe_unused]] size_t bytes) {
#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)
  constexpr size_t part = 256 << 10;
  size_t room = std::min(bytes, most_from_heap - part);
  if (room < 8 * part || processor_count() == 1) return;
  // The block is freed at once, and the allocations to come are cut from it. To populate changes no content.
  const std::unique_ptr<void, decltype(&std::free)> block(std::malloc(room), &std::free);
  void* start = block.get();
  if (start == nullptr || std::align(part, part, start, room) == nullptr) return;
  try {
    // From the far end, so as not to meet the caller on every page.
    start_thread_aside([first = static_cast<char*>(start), parts = room / part] {
      for (size_t left = parts; left > 0; --left)
        madvise(first + (left - 1) * part, part, MADV_POPULATE_WRITE);
    }).detach();
  } catch (const std::system_error&) {
    // The caller then faults the pages in itself.
  }
#endif
}

void handle_signals(void (*clean_up)()) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  sigset_t endings;
  sigemptyset(&endings);
  for (const int ending : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction action {};
    sigaction(ending, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&endings, ending);
  }
  // Every later thread inherits the mask, so the signals reach only this one, where locks are safe to take.
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  std::thread([endings, clean_up] {
    int ending = 0;
    sigwait(&endings, &ending);
    clean_up();
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    std::raise(ending);
  }).detach();
}

}  // namespace scanloom
