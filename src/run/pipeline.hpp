#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "kernels/device/backend.hpp"
#include "result/sink.hpp"
#include "run/outbox.hpp"
#include "survey/survey.hpp"

namespace raytrace::run {

class Scene;

/// What a run may fill besides its model.
struct Memory {
  std::size_t bytes = std::size_t{256} << 20;
  bool is_default = true;  ///< none was asked for, so a search takes more if its workers need it
};

/// What stays the same through a run.
struct Run {
  const Context& context;
  const survey::Survey& survey;
  result::Shard shard;
  const result::Layout& layout;
  const Scene& scene;
  kernels::Capacity capacity;
  Memory memory;  ///< unless a stage says otherwise, half on its way to the writer and half the workers'

  std::int64_t shots() const { return shard.shots_among(survey.shots.size()); }
  double most_steps_a_ray() const { return survey.trace.max_time / survey.trace.step; }
  bool on_host() const { return capacity.device_bytes == 0; }
  double worker_bytes() const { return static_cast<double>(memory.bytes) / 2 / capacity.workers; }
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

  /// In a stage of shots: the survey's number for one of the batch.
  int shot(std::int64_t index) const { return static_cast<int>(run.shard.shot(first + index)); }

  /// In a stage of shots: so many of the batch's, from one on.
  std::vector<survey::Station> stations(int from, int how_many) const {
    std::vector<survey::Station> shots(how_many);
    for (int i = 0; i < how_many; ++i) shots[i] = run.survey.shot(shot(from + i));
    return shots;
  }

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
  int most_workers = INT_MAX;          ///< if memory is short for all that the backend has
  std::function<void(const Batch&)> work;
};

using Progress = std::function<void(const Stage& stage, std::int64_t done)>;

/// Works through what the sink does not yet hold of a stage. Each worker takes whole batches on a thread of
/// its own, while this thread writes their results in order and commits after each.
void run_stage(const Run& run, const Stage& stage, kernels::Backend& backend, result::Sink& sink,
               const Progress& progress);

}  // namespace raytrace::run
