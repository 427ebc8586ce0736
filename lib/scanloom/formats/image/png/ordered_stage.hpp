#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

namespace scanloom {

/// A step of a pipeline that can only make its values in order, for threads that ask for them in any order.
/// Whoever needs a value makes the earlier ones that nobody has made yet and parks them, so no thread ever
/// waits for another to ask.
template <typename Value>
class OrderedStage {
 public:
  explicit OrderedStage(size_t count) : values_(count) {}

  /// Calls `make(i)` for each i up to `index` that is still to do. After a failure, every later one fails.
  template <typename Make>
  void advance_to(size_t index, Make&& make) {
    if (index < made_) return;
    const std::lock_guard lock(mutex_);
    try {
      for (; made_ <= index && !failure_; ++made_) values_[made_] = make(made_.load());
    } catch (...) {
      failure_ = std::current_exception();
    }
    if (made_ <= index) std::rethrow_exception(failure_);
  }

  /// Hands over a value that the stage has advanced to.
  Value take(size_t index) { return std::move(values_[index]); }

 private:
  std::mutex mutex_;
  std::vector<Value> values_;
  std::atomic<size_t> made_ = 0;
  std::exception_ptr failure_;
};

}  // namespace scanloom
