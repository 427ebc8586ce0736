// File stats are polled, which works on network and container mounts too. Where the system gives notice of a
// change, that brings the next poll forward.

#include "scanloom/project/watch.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "scanloom/base/path.hpp"
#include "scanloom/base/platform.hpp"

namespace scanloom {

WatchList::WatchList() : started_(std::chrono::system_clock::now().time_since_epoch()) {}

void WatchList::add(const Disk& disk, const std::string& path) {
  // The stat is taken after the build, so one from during it may be of a change that the build missed.
  constexpr std::chrono::milliseconds clock_tick(on_windows ? 16 : 10);
  const auto [place, stat] = disk.locate(path);
  alarm_.listen(place, stat.kind == FileKind::folder);
  alarm_.listen(disk.real_entry(path), false);
  const bool in_doubt =
      stat.changed >= (started_ - clock_tick).count() &&
      stat.changed <= std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  stats_.try_emplace(disk.system_path(path), in_doubt ? FileStat{} : stat);
}

void WatchList::add(const Project& project, const Outcome& outcome) {
  const auto add_file = [&](const auto& file) {
    stats_[project.disk.system_path(file.path)] = file.stat;
    alarm_.listen(file.place, false);
  };
  for (const ItemOutcome& item : outcome.items) {
    std::ranges::for_each(item.trace.written, add_file);
    for (const Observation& seen : item.trace.seen) {
      if (seen.of == Observation::Of::content) {
        add_file(seen);
      } else if (seen.place != project.real_out && !project.is_in_output_folder(seen.place)) {
        add(project.disk, seen.path);
      }
    }
  }
}

bool WatchList::stat_again() {
  const Disk here;
  bool changed = false;
  for (auto& [path, stat] : stats_) {
    const FileStat now = here.stat(path);
    changed |= std::exchange(stat, now) != now;
  }
  return changed;
}

void WatchList::wait_for_change() {
  constexpr std::chrono::milliseconds pause(150);
  constexpr int rest_for_each_of_work = 100;
  for (;;) {
    std::this_thread::sleep_for(pause / 3);
    const auto start = std::chrono::steady_clock::now();
    if (stat_again()) break;
    const auto rest = (std::chrono::steady_clock::now() - start) * rest_for_each_of_work;
    alarm_.wait(std::max(pause, std::chrono::duration_cast<std::chrono::milliseconds>(rest)));
  }
  do {
    std::this_thread::sleep_for(pause);
  } while (stat_again());
}

}  // namespace scanloom
