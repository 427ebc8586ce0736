#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace scanloom {

/// The system's notice that a file may have changed. Network and container mounts give none, so it only cuts
/// a wait short.
class ChangeAlarm {
 public:
  ChangeAlarm();
  ~ChangeAlarm();

  /// Listens for a real path, which need not exist, and for a folder's entries.
  void listen(const std::string& place, bool folder);
  /// Returns after `longest`, or sooner on a notice.
  void wait(std::chrono::milliseconds longest);

 private:
  struct Notices;
  std::unique_ptr<Notices> notices_;
};

}  // namespace scanloom
