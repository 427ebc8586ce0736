#include <fnmatch.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "scanloom/os/process.hpp"

#ifdef __GLIBC__
#include <malloc.h>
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

FileStat program_stat() {
  return system_files().stat("/proc/self/exe");
}

bool is_stderr_a_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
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

bool matches_glob(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace scanloom
