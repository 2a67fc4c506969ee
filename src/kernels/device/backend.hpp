#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "base/error.hpp"
#include "base/stop.hpp"

namespace raytrace::kernels {

struct Tracing;
struct Pass;
struct Sweep;

/// One worker's way to a backend. Its calls take effect in order, and only its own thread makes them.
/// They throw RunError, and the three that compute throw Interrupted within a second of a stop request.
class Queue {
 public:
  virtual ~Queue() = default;

  /// Aligned to 64 bytes.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void fill(void* memory, unsigned char byte, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Waits for all the calls so far, as an upload or a download does. Only then may another queue read what
  /// they wrote.
  virtual void finish() = 0;

  /// Traces rays 0 to count - 1 of a job, and returns the steps taken.
  virtual std::int64_t trace(const Tracing& tracing, int count) = 0;
  /// Runs a pass on items 0 to count - 1.
  virtual void run(const Pass& pass, int count) = 0;
  /// Sweeps a lattice once for all its sources.
  virtual void sweep(const Sweep& sweep) = 0;
};

/// How much work keeps a backend busy.
struct Capacity {
  int workers = 1;
  int rays_at_once = 1;      ///< in one worker's lanes, or resident on the GPU
  double steps_a_batch = 0;  ///< a fraction of a second's worth
  int shots_a_search = 1;    ///< whose fans are refined together
  int threads_a_tube = 1;    ///< that look for nodes or receivers in it
  int sources_a_sweep =
      1;  ///< that the eikonal solver likes side by side. A CPU takes any other number singly
  std::size_t device_bytes = 0;  ///< free for each worker; 0 if kernels work in host memory
  /// For `workers` and `shots_a_search` in a 2-D search for arrivals, each of which the host must finish.
  int aiming_workers = workers, shots_aimed_together = shots_a_search;
};

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string name() const = 0;    ///< "cpu" or "cuda"
  virtual std::string detail() const = 0;  ///< the instruction set or the GPU
  virtual Capacity capacity() const = 0;
  virtual std::unique_ptr<Queue> open_queue(const StopRequest& stop) = 0;
  /// The time so far during which any worker was tracing rays or sweeping a lattice.
  virtual double trace_seconds() const = 0;
};

}  // namespace raytrace::kernels
