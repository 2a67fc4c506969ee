#pragma once

#include <memory>

#include "base/busy_clock.hpp"
#include "kernels/device/backend.hpp"

namespace raytrace::cuda {

/// What queues need to know of their GPU.
struct Device {
  int index = 0;
  int resident_threads = 0;
  /// The float32 steps that each resident thread may take in one launch: short enough to answer a signal
  /// and to keep a display's watchdog quiet.
  double steps_a_launch = 0;
  int double_cost = 2;  ///< of float64 arithmetic, against float32
  bool has_pools = false;
};

/// A stream of its own. The calling thread becomes one of the device's.
std::unique_ptr<kernels::Queue> open_queue(const Device& device, BusyClock& clock, const StopRequest& stop);

}  // namespace raytrace::cuda
