#include "scanloom/workspace/shared_values.hpp"

#include <algorithm>

namespace scanloom {

std::shared_ptr<const void> SharedValues::use(const std::string& key) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entries_.front().second.pointer;
}

std::shared_ptr<const void> SharedValues::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  return use(key);
}

void SharedValues::keep(const std::string& key, Value value) {
  const std::lock_guard lock(mutex_);
  if (value.bytes > budget_ || by_key_.contains(key)) return;
  for (bytes_ += value.bytes; bytes_ > budget_; entries_.pop_back()) {
    bytes_ -= entries_.back().second.bytes;
    by_key_.erase(entries_.back().first);
  }
  entries_.emplace_front(key, std::move(value));
  by_key_.emplace(entries_.front().first, entries_.begin());
}

std::shared_ptr<const void> SharedValues::find_or_make(const std::string& key,
                                                       const std::function<Value()>& make) {
  {
    std::unique_lock lock(mutex_);
    made_.wait(lock, [&] { return std::ranges::count(in_making_, key) == 0; });
    if (std::shared_ptr<const void> found = use(key)) return found;
    in_making_.emplace_back(key);
  }
  const auto end_making = [&](SharedValues* /*self*/) {
    const std::lock_guard lock(mutex_);
    std::erase(in_making_, key);
    made_.notify_all();
  };
  const std::unique_ptr<SharedValues, decltype(end_making)> however_it_ends(this, end_making);
  const Value value = make();
  keep(key, value);
  return value.pointer;
}

}  // namespace scanloom
