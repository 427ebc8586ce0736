#pragma once

#include <chrono>
#include <map>

#include "scanloom/jobs/outcome.hpp"

namespace scanloom {

/// The files and folders that a build depended on, as they were when it saw them.
class WatchList {
 public:
  /// Make it just before the build starts.
  WatchList();

  void add(const Disk& disk, const std::string& path);
  void add(const Disk& disk, const std::string& out, const Outcome& outcome);
  /// Returns once any of them has changed and then rested, as an editor's save does.
  void wait_for_change() const;

 private:
  [[nodiscard]] std::map<std::string, Stamp> current() const;

  std::chrono::nanoseconds started_;
  /// By system path.
  std::map<std::string, Stamp> stamps_;
};

}  // namespace scanloom
