#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>

namespace scanloom {

/// The system's notice that a file may have changed. Network and container mounts give none, so it only cuts
/// a wait short.
class ChangeAlarm {
 public:
  ChangeAlarm();
  ~ChangeAlarm();
  ChangeAlarm(const ChangeAlarm&) = delete;
  ChangeAlarm& operator=(const ChangeAlarm&) = delete;

  /// Listens for a real path, which need not exist, and for a folder's entries.
  void listen(const std::string& place, bool folder);
  /// Returns after `longest`, or sooner on a notice.
  void wait(std::chrono::milliseconds longest);

 private:
  struct Heard {
    bool every_name = false;
    std::set<std::string, std::less<>> names;
  };

  /// Nothing for a folder that is absent, or past the system's limit.
  Heard* listen_in(const std::string& folder);
  [[nodiscard]] bool take_notices();

  int notices_;
  std::map<std::string, int> watches_;
  std::map<int, Heard> heard_;
};

}  // namespace scanloom
