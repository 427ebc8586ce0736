// A watched folder keeps the user from renaming the folders above it. So only the outermost are watched, each
// with all below it.

#include <algorithm>
#include <map>
#include <thread>
#include <vector>

#include "scanloom/base/path.hpp"
#include "scanloom/os/change_alarm.hpp"
#include "scanloom/os/windows.hpp"

namespace scanloom {

struct ChangeAlarm::Notices {
  std::map<std::string, std::unique_ptr<void, decltype(&FindCloseChangeNotification)>> trees;
};

ChangeAlarm::ChangeAlarm() : notices_(std::make_unique<Notices>()) {}

ChangeAlarm::~ChangeAlarm() = default;

void ChangeAlarm::listen(const std::string& place, bool folder) {
  constexpr DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME |
                            FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE;
  auto& trees = notices_->trees;
  if (std::ranges::any_of(trees, [&](const auto& tree) { return is_at_or_under(place, tree.first); })) return;
  for (std::string top = folder ? place : parent_folder(place); trees.size() < MAXIMUM_WAIT_OBJECTS;
       top = parent_folder(top)) {
    if (HANDLE watch = FindFirstChangeNotificationW(long_path(top).c_str(), TRUE, changes);
        watch != INVALID_HANDLE_VALUE) {
      std::erase_if(trees, [&](const auto& tree) { return is_under(tree.first, top); });
      trees.try_emplace(top, watch, FindCloseChangeNotification);
      return;
    }
    if (top == parent_folder(top)) return;
  }
}

void ChangeAlarm::wait(std::chrono::milliseconds longest) {
  std::vector<HANDLE> watches;
  watches.reserve(notices_->trees.size());
  for (const auto& tree : notices_->trees) watches.push_back(tree.second.get());
  const DWORD rang = WaitForMultipleObjects(static_cast<DWORD>(watches.size()), watches.data(), FALSE,
                                            static_cast<DWORD>(longest.count()));
  if (rang < watches.size()) FindNextChangeNotification(watches[rang]);
  if (rang == WAIT_FAILED) std::this_thread::sleep_for(longest);
}

}  // namespace scanloom
