#pragma once

#include <chrono>
#include <map>

#include "scanloom/jobs/outcome.hpp"
#include "scanloom/os/change_alarm.hpp"
#include "scanloom/project/project_file.hpp"

namespace scanloom {

/// The files and folders that a build depended on, as they were when it saw them.
class WatchList {
 public:
  /// Make it just before the build starts.
  WatchList();

  void add(const Disk& disk, const std::string& path);
  void add(const Project& project, const Outcome& outcome);
  /// Returns once any of them has changed and then rested, as an editor's save does.
  void wait_for_change();

 private:
  /// Takes the stats anew, and returns whether any differs.
  bool stat_again();

  std::chrono::nanoseconds started_;
  /// By system path.
  std::map<std::string, FileStat> stats_;
  ChangeAlarm alarm_;
};

}  // namespace scanloom
