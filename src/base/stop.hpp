#pragma once

#include <atomic>

namespace raytrace {

/// Asks work to stop. Any thread or a signal handler may make the request; long loops poll it.
class StopRequest {
 public:
  void make() noexcept { made_.store(true, std::memory_order_relaxed); }
  bool made() const noexcept { return made_.load(std::memory_order_relaxed); }

  /// Throws Interrupted.
  void throw_if_made() const;

 private:
  std::atomic<bool> made_ = false;
};

/// For callers that have no way to stop.
inline const StopRequest never_stop;

}  // namespace raytrace
