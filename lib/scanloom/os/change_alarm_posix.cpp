#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>
#include <thread>

#include "scanloom/base/path.hpp"
#include "scanloom/base/platform.hpp"
#include "scanloom/os/change_alarm.hpp"

#ifdef SCANLOOM_LINUX_CALLS
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>
#endif

namespace scanloom {

#ifdef SCANLOOM_LINUX_CALLS

struct ChangeAlarm::Notices {
  static constexpr uint32_t entry_changes = IN_CREATE | IN_DELETE | IN_MOVE;

  struct Heard {
    bool every_name = false;
    std::set<std::string, std::less<>> names;
  };

  ~Notices() { ::close(queue); }

  /// Nothing for a folder that is absent, or past the system's limit.
  Heard* listen_in(const std::string& folder) {
    const auto [watch, fresh] = watches.try_emplace(folder);
    if (fresh) {
      watch->second = ::inotify_add_watch(queue, folder.c_str(),
                                          entry_changes | IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF | IN_ONLYDIR);
    }
    return watch->second < 0 ? nullptr : &by_watch[watch->second];
  }

  /// Empties the queue, and says whether any notice was listened for.
  bool take() {
    bool wanted = false;
    std::array<char, 1 << 14> buffer{};
    for (ssize_t size = 0; (size = ::read(queue, buffer.data(), buffer.size())) > 0;) {
      inotify_event event{};
      for (size_t at = 0; at < static_cast<size_t>(size); at += sizeof event + event.len) {
        std::memcpy(&event, &buffer.at(at), sizeof event);
        const Heard& heard = by_watch[event.wd];
        wanted |= event.len == 0 || (heard.every_name && (event.mask & entry_changes) != 0) ||
                  heard.names.contains(std::string_view(&buffer.at(at + sizeof event)));
      }
    }
    return wanted;
  }

  int queue = ::inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
  std::map<std::string, int> watches;
  std::map<int, Heard> by_watch;
};

void ChangeAlarm::listen(const std::string& place, bool folder) {
  if (Notices::Heard* const inside = folder ? notices_->listen_in(place) : nullptr) inside->every_name = true;
  for (std::string entry = place; entry.size() > 1; entry = parent_folder(entry)) {
    if (Notices::Heard* const beside = notices_->listen_in(parent_folder(entry))) {
      beside->names.insert(file_name(entry));
      return;
    }
  }
}

void ChangeAlarm::wait(std::chrono::milliseconds longest) {
  const auto end = std::chrono::steady_clock::now() + longest;
  for (auto left = longest; left.count() > 0;) {
    pollfd waiting{notices_->queue, POLLIN, 0};
    if (::poll(&waiting, 1, static_cast<int>(left.count())) > 0 && notices_->take()) return;
    left = std::chrono::duration_cast<std::chrono::milliseconds>(end - std::chrono::steady_clock::now());
  }
}

#else

// With no notices, the alarm rings every second.
struct ChangeAlarm::Notices {};

void ChangeAlarm::listen(const std::string& /*place*/, bool /*folder*/) {}

void ChangeAlarm::wait(std::chrono::milliseconds longest) {
  std::this_thread::sleep_for(std::min(longest, std::chrono::milliseconds(1000)));
}

#endif

ChangeAlarm::ChangeAlarm() : notices_(std::make_unique<Notices>()) {}

ChangeAlarm::~ChangeAlarm() = default;

}  // namespace scanloom
