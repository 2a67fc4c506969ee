#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace raytrace::app {

/// A bar with rate and time left on a terminal; elsewhere, such as in a job's log, a line now and then.
class ProgressReport {
 public:
  ProgressReport();
  ProgressReport(const ProgressReport&) = delete;
  ProgressReport& operator=(const ProgressReport&) = delete;
  ~ProgressReport() { erase(); }

  /// The first call for some `units` starts their clock.
  void show(const std::string& units, std::int64_t done, std::int64_t total);

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  bool on_terminal_;
  bool drawn_ = false;
  std::string units_;
  std::int64_t done_at_start_ = 0;
  Clock::time_point start_;
  double next_report_ = 0;  ///< seconds from the start
};

}  // namespace raytrace::app
