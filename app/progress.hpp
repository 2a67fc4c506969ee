#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace raytrace::app {

/// A bar with rate and time left on a terminal; elsewhere, such as in a job's log, a line now and then.
class ProgressReport {
 public:
  ProgressReport();

  /// The first call for some `units` starts their clock.
  void show(const std::string& units, std::int64_t done, std::int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  std::string units_;
  std::int64_t done_at_start_ = 0;
  Clock::time_point start_;
  double next_report_ = 0;  ///< seconds from the start
};

}  // namespace raytrace::app
