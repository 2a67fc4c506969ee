#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "kernels/backend.hpp"
#include "survey/survey.hpp"
#include "trace/outbox.hpp"
#include "trace/sink.hpp"

namespace raytrace::trace {

class Scene;

/// What stays the same through a run.
struct Run {
  const survey::Survey& survey;
  Shard shard;
  const Layout& layout;
  const Scene& scene;
  kernels::Capacity capacity;
  std::size_t memory = 0;  ///< for the streaming buffers: half on their way to the writer, half the workers'

  std::int64_t shots() const { return shard.shots_among(survey.shots.size()); }
  bool on_host() const { return capacity.device_bytes == 0; }
  double worker_bytes() const { return static_cast<double>(memory) / 2 / capacity.workers; }
  /// What a worker may fill where its kernels run.
  double kernel_bytes() const {
    return on_host() ? worker_bytes() : static_cast<double>(capacity.device_bytes);
  }
};

/// Consecutive units of a stage, and the means to work on them.
struct Batch {
  const Run& run;
  kernels::Queue& queue;
  Outbox& out;
  std::int64_t first = 0;
  int count = 0;

  void add_to(const std::string& counter, std::int64_t amount) const {
    out.tally().counts[counter] += amount;
  }
};

/// Work that falls into units, such as rays or shots, whose results do not depend on how they are batched.
struct Stage {
  std::string counter;  ///< the tally's count of finished units, from which a later run goes on
  std::string units;    ///< for the progress report
  std::int64_t total = 0;
  double batch_size = 1;
  std::size_t most_queued = SIZE_MAX;  ///< bytes on their way to the writer, if fewer than the run allows
  std::function<void(const Batch&)> work;
};

using Progress = std::function<void(const Stage& stage, std::int64_t done)>;

/// Works through what the sink does not yet hold of a stage. Each worker takes whole batches on a thread of
/// its own, while this thread writes their results in order and commits after each.
void run_stage(const Run& run, const Stage& stage, kernels::Backend& backend, Sink& sink,
               const Progress& progress);

}  // namespace raytrace::trace
