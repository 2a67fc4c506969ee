#include "run/ray_set.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::run {

template <int D>
RaySet<D>::RaySet(const Batch& batch)
    : per_fan_(static_cast<unsigned>(batch.run.survey.angles.count)),
      skipped_(static_cast<unsigned>(batch.first % per_fan_)),
      count_(batch.count) {
  const survey::Survey& survey = batch.run.survey;
  const std::int64_t phases = std::ssize(survey.phases);
  const std::int64_t azimuths = survey.rays_per_phase() / per_fan_;  // each has a fan of its own
  std::vector<physics::Launch<D>> fans;
  for (std::int64_t fan = batch.first / per_fan_; fan <= (batch.first + count_ - 1) / per_fan_; ++fan) {
    fans.push_back(
        launch_of<D>(batch.run, fan / azimuths / phases, static_cast<int>(fan / azimuths % phases)));
    if constexpr (D == 3) fans.back().azimuth = survey.azimuths[fan % azimuths];
  }
  std::vector<double> angles(std::min<std::size_t>(per_fan_, count_));
  for (unsigned i = 0; i < angles.size(); ++i) angles[i] = survey.angles[(skipped_ + i) % per_fan_];
  fans_ = Buffer(batch.queue, fans);
  angles_ = Buffer(batch.queue, angles);
}

template <int D>
RaySet<D>::RaySet(kernels::Queue& queue, const std::vector<physics::Launch<D>>& launches)
    : fans_(queue, launches), count_(static_cast<int>(launches.size())) {}

template class RaySet<2>;
template class RaySet<3>;

double rays_a_batch(const Run& run, double bytes_a_ray) {
  constexpr double batches_a_worker = 4;  // so that the last ones leave little time idle
  // A host worker's batch should fit its share of the way to the writer, or it would wait for its turn there,
  // and stay in the cache. A GPU gains nothing from more than fills it many times over.
  constexpr double most_host_bytes = 8e6;
  constexpr double most_gpu_bytes = 1e9;
  constexpr double warp = 32;

  const survey::Survey& survey = run.survey;
  const kernels::Capacity& capacity = run.capacity;
  const bool on_host = run.on_host();
  // Lanes are refilled once; a GPU is shared by several workers.
  const double filling = on_host ? 2.0 * capacity.rays_at_once : capacity.rays_at_once / 2.0;
  const auto total = static_cast<double>(run.shots() * survey.rays_per_shot());
  const double to_share = std::ceil(total / batches_a_worker / (on_host ? capacity.workers : 1));
  const double soon_saved = capacity.steps_a_batch / run.most_steps_a_ray();
  const double by_work = std::max(filling, std::min(soon_saved, to_share));

  const double bytes = std::min(run.kernel_bytes(), on_host ? most_host_bytes : most_gpu_bytes);
  const double by_results = std::max(bytes / bytes_a_ray, on_host ? filling : warp);

  // The host holds a launch for each fan, in a growing vector and its copy. It holds 16 bytes for each ray
  // only if that has a path to index, or an angle of its own because one fan is more than a batch.
  const auto per_fan = static_cast<double>(survey.angles.count);
  const double by_fans = per_fan * run.worker_bytes() / (4 * sizeof(physics::Launch<3>));
  const double by_rays = run.worker_bytes() / (2 * sizeof(double));
  return std::min({by_work, by_results, per_fan > by_rays || survey.output.paths ? by_rays : by_fans});
}

}  // namespace raytrace::run
