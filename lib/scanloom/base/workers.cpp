#include "scanloom/base/workers.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace scanloom {

/// One call of for_each. The pool's mutex guards the members after `next`.
struct SharedLoop {
  const std::function<void(size_t)>& task;
  size_t count;
  const SharedLoop* parent;
  std::atomic<size_t> next = 0;
  int helpers = 0;
  size_t failed_index = 0;
  std::exception_ptr failure = nullptr;

  [[nodiscard]] bool is_inside(const SharedLoop* outer) const {
    return parent == outer || (parent != nullptr && parent->is_inside(outer));
  }
};

/// The loop whose task this thread is in.
static thread_local const SharedLoop* current_loop = nullptr;

class Workers::Pool {
 public:
  Pool(int count, StartThread start) : count_(count), start_(start) {}

  ~Pool() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] int count() const { return count_; }

  void run(SharedLoop& loop) {
    std::unique_lock lock(mutex_);
    loops_.push_back(&loop);
    start_threads(loop.count);
    changed_.notify_all();
    work_on(loop, lock);
    // While others finish, help only with loops inside this one: any other task could wait for our caller.
    while (loop.helpers > 0) help_or_wait(&loop, lock);
    std::erase(loops_, &loop);
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  void start_threads(size_t tasks) {
    const size_t wanted = std::min<size_t>(count_ - 1, threads_.size() + tasks - 1);
    const auto serve = [this] {
      std::unique_lock lock(mutex_);
      while (!stopping_) help_or_wait(nullptr, lock);
    };
    threads_.reserve(wanted);
    try {
      while (threads_.size() < wanted)
        threads_.push_back(start_ != nullptr ? start_(serve) : std::thread(serve));
    } catch (const std::system_error&) {
      // The system allows no more threads. The calling thread works too, so the loop still ends.
    }
  }

  void help_or_wait(const SharedLoop* outer, std::unique_lock<std::mutex>& lock) {
    const auto open = std::ranges::find_if(
        loops_, [&](const SharedLoop* loop) { return loop->next < loop->count && loop->is_inside(outer); });
    if (open == loops_.end()) return changed_.wait(lock);
    work_on(**open, lock);
  }

  void work_on(SharedLoop& loop, std::unique_lock<std::mutex>& lock) {
    ++loop.helpers;
    lock.unlock();
    const SharedLoop* const outer = current_loop;
    current_loop = &loop;
    for (size_t index = loop.next++; index < loop.count; index = loop.next++) run_task(loop, index);
    current_loop = outer;
    lock.lock();
    if (--loop.helpers == 0) changed_.notify_all();
  }

  void run_task(SharedLoop& loop, size_t index) {
    try {
      loop.task(index);
    } catch (...) {
      loop.next = loop.count;
      const std::lock_guard lock(mutex_);
      if (loop.failure && loop.failed_index < index) return;
      loop.failure = std::current_exception();
      loop.failed_index = index;
    }
  }

  int count_;
  StartThread start_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<SharedLoop*> loops_;
  std::vector<std::thread> threads_;
  bool stopping_ = false;
};

Workers::Workers(int count, StartThread start) : pool_(std::make_unique<Pool>(count, start)) {}

Workers::~Workers() = default;

int Workers::count() const {
  return pool_->count();
}

void Workers::for_each(size_t count, const std::function<void(size_t)>& task) {
  if (count <= 1 || pool_->count() == 1) {
    for (size_t index = 0; index < count; ++index) task(index);
    return;
  }
  SharedLoop loop{.task = task, .count = count, .parent = current_loop};
  pool_->run(loop);
}

}  // namespace scanloom
