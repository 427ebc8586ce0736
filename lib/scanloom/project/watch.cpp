// Stamps are polled: unlike change notifications, that works on network and container mounts too.

#include "scanloom/project/watch.hpp"

#include <thread>
#include <utility>

#include "scanloom/base/path.hpp"

namespace scanloom {

WatchList::WatchList() : started_(std::chrono::system_clock::now().time_since_epoch()) {}

void WatchList::add(const Disk& disk, const std::string& path) {
  // The stamp is taken after the build, so one from during it may be of a change that the build missed.
  constexpr std::chrono::milliseconds clock_tick(10);
  const Stamp stamp = disk.stamp(path);
  const bool in_doubt =
      stamp.changed >= (started_ - clock_tick).count() &&
      stamp.changed <= std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  stamps_.try_emplace(disk.system_path(path), in_doubt ? Stamp{} : stamp);
}

void WatchList::add(const Disk& disk, const std::string& out, const Outcome& outcome) {
  for (const ItemOutcome& item : outcome.items) {
    for (const Output& output : item.trace.written) stamps_[disk.system_path(output.path)] = output.stamp;
    for (const Observation& seen : item.trace.seen) {
      if (seen.of == Observation::Of::content) {
        stamps_[disk.system_path(seen.path)] = seen.stamp;
      } else if (seen.path != out && (out == "." || !is_under(seen.path, out))) {
        add(disk, seen.path);
      }
    }
  }
}

std::map<std::string, Stamp> WatchList::current() const {
  const Disk here;
  std::map<std::string, Stamp> now = stamps_;
  for (auto& watched : now) watched.second = here.stamp(watched.first);
  return now;
}

void WatchList::wait_for_change() const {
  constexpr std::chrono::milliseconds pause(150);
  std::map<std::string, Stamp> last = stamps_;
  for (bool changed = false;;) {
    std::this_thread::sleep_for(pause);
    const std::map<std::string, Stamp> before = std::exchange(last, current());
    const bool rested = before == last;
    if (changed && rested) return;
    changed |= !rested;
  }
}

}  // namespace scanloom
