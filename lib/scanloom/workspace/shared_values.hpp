#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace scanloom {

/// What the items and steps of one run have decoded, for the others to use. A key names a file's content and
/// not its path, so each item still reads the file and records that. Past the budget, what was used longest
/// ago goes. Safe from any thread.
class SharedValues {
 public:
  struct Value {
    std::shared_ptr<const void> pointer;
    size_t bytes = 0;
  };

  static constexpr size_t default_budget = size_t{256} << 20;

  explicit SharedValues(size_t budget = default_budget) : budget_(budget) {}

  /// Null when there is none.
  std::shared_ptr<const void> find(const std::string& key);
  void keep(const std::string& key, Value value);
  /// Calls `make` unless the value is there or another thread is making it. `make` must ask for no other
  /// value. What it throws is not kept.
  std::shared_ptr<const void> find_or_make(const std::string& key, const std::function<Value()>& make);

 private:
  using Entries = std::list<std::pair<std::string, Value>>;

  std::shared_ptr<const void> use(const std::string& key);

  size_t budget_;
  std::mutex mutex_;
  std::condition_variable made_;
  /// The last used comes first.
  Entries entries_;
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
  std::vector<std::string_view> in_making_;
  size_t bytes_ = 0;
};

}  // namespace scanloom
