#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "scanloom/base/path.hpp"
#include "scanloom/os/change_alarm.hpp"

namespace scanloom {
namespace {

constexpr uint32_t entry_changes = IN_CREATE | IN_DELETE | IN_MOVE;

}  // namespace

ChangeAlarm::ChangeAlarm() : notices_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {}

ChangeAlarm::~ChangeAlarm() {
  ::close(notices_);
}

ChangeAlarm::Heard* ChangeAlarm::listen_in(const std::string& folder) {
  const auto [watch, fresh] = watches_.try_emplace(folder);
  if (fresh) {
    watch->second = ::inotify_add_watch(notices_, folder.c_str(),
                                        entry_changes | IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF | IN_ONLYDIR);
  }
  return watch->second < 0 ? nullptr : &heard_[watch->second];
}

void ChangeAlarm::listen(const std::string& place, bool folder) {
  if (Heard* const inside = folder ? listen_in(place) : nullptr) inside->every_name = true;
  for (std::string entry = place; entry.size() > 1; entry = parent_folder(entry)) {
    if (Heard* const beside = listen_in(parent_folder(entry))) {
      beside->names.insert(file_name(entry));
      return;
    }
  }
}

bool ChangeAlarm::take_notices() {
  bool wanted = false;
  std::array<char, 1 << 14> buffer{};
  for (ssize_t size = 0; (size = ::read(notices_, buffer.data(), buffer.size())) > 0;) {
    inotify_event event{};
    for (size_t at = 0; at < static_cast<size_t>(size); at += sizeof event + event.len) {
      std::memcpy(&event, &buffer.at(at), sizeof event);
      const Heard& heard = heard_[event.wd];
      wanted |= event.len == 0 || (heard.every_name && (event.mask & entry_changes) != 0) ||
                heard.names.contains(std::string_view(&buffer.at(at + sizeof event)));
    }
  }
  return wanted;
}

void ChangeAlarm::wait(std::chrono::milliseconds longest) {
  const auto end = std::chrono::steady_clock::now() + longest;
  for (auto left = longest; left.count() > 0;) {
    pollfd waiting{notices_, POLLIN, 0};
    if (::poll(&waiting, 1, static_cast<int>(left.count())) > 0 && take_notices()) return;
    left = std::chrono::duration_cast<std::chrono::milliseconds>(end - std::chrono::steady_clock::now());
  }
}

}  // namespace scanloom
