#pragma once

#include <chrono>
#include <mutex>

namespace raytrace {

/// Measures the time during which at least one thread holds it: `std::lock_guard busy(clock)`.
class BusyClock {
 public:
  void lock() {
    const std::lock_guard guard(mutex_);
    if (holders_++ == 0) since_ = Clock::now();
  }

  void unlock() {
    const std::lock_guard guard(mutex_);
    if (--holders_ == 0) total_ += Clock::now() - since_;
  }

  double seconds() const {
    const std::lock_guard guard(mutex_);
    return std::chrono::duration<double>(holders_ > 0 ? total_ + (Clock::now() - since_) : total_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  mutable std::mutex mutex_;
  int holders_ = 0;
  Clock::time_point since_;
  Clock::duration total_ = {};
};

}  // namespace raytrace
