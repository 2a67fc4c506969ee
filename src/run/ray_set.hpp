#pragma once

#include <cstdint>
#include <vector>

#include "kernels/rays/ray_source.hpp"
#include "run/buffer.hpp"
#include "run/pipeline.hpp"
#include "run/scene.hpp"

namespace raytrace::run {

/// The launch of one of this shard's shots and one phase, straight down.
template <int D>
physics::Launch<D> launch_of(const Run& run, std::int64_t local_shot, int phase) {
  const survey::Station shot = run.survey.shot(run.shard.shot(local_shot));
  return {
      .position = shot.at<D>(), .stop_time = run.survey.trace.max_time, .layer = shot.layer, .phase = phase};
}

/// Rays to trace, where kernels can reach them.
template <int D>
class RaySet {
 public:
  /// The batch's rays among those of the survey's `angles`, ordered by shot, phase, azimuth and angle.
  explicit RaySet(const Batch& batch);
  /// Those of arrivals.
  RaySet(kernels::Queue& queue, const std::vector<physics::Launch<D>>& launches);

  int count() const { return count_; }
  Rays kind() const { return angles_.size() > 0 ? Rays::of_angles : Rays::of_search; }

  /// The rays from `first` on.
  kernels::RaySource<D> from(int first) const {
    return {fans_.data(), angles_.data(), per_fan_, skipped_, static_cast<unsigned>(first)};
  }

 private:
  Buffer<physics::Launch<D>> fans_;
  Buffer<double> angles_;
  unsigned per_fan_ = 1;
  unsigned skipped_ = 0;
  int count_;
};

/// How many of the survey's rays make a batch, if each yields so many bytes for the writer.
double rays_a_batch(const Run& run, double bytes_a_ray);

}  // namespace raytrace::run
