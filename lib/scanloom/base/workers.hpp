#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <thread>

namespace scanloom {

/// The thread pool that batch items and bands of rows share. Threads start when first needed.
class Workers {
 public:
  using StartThread = std::thread (*)(std::function<void()> work);

  /// `count` includes the calling thread. Without `start`, the others are plain threads.
  explicit Workers(int count = 1, StartThread start = nullptr);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  [[nodiscard]] int count() const;

  /// Calls `task` for 0 to `count` - 1, started in that order, and waits for all. Loops may nest.
  /// Once a task throws no more are started, and the exception of the lowest index is rethrown.
  void for_each(size_t count, const std::function<void(size_t)>& task);

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace scanloom
