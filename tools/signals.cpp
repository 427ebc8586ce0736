#include "signals.hpp"

#include <csignal>
#include <thread>

#include "scanloom/workspace/staged_file.hpp"

namespace scanloom {

void handle_signals() {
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
  std::thread([endings] {
    int ending = 0;
    sigwait(&endings, &ending);
    abandon_staged_files();
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    std::raise(ending);
  }).detach();
}

}  // namespace scanloom
