#include "trace/ray_set.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::trace {

physics::Launch launch_of(const Run& run, std::int64_t local_shot, int phase) {
  const survey::Station shot = run.survey.shot(run.shard.shot(local_shot));
  return {
      .x = shot.x, .z = shot.z, .stop_time = run.survey.trace.max_time, .layer = shot.layer, .phase = phase};
}

RaySet::RaySet(const Batch& batch)
    : per_fan_(static_cast<unsigned>(batch.run.survey.angles.count)),
      skipped_(static_cast<unsigned>(batch.first % per_fan_)),
      count_(batch.count) {
  const survey::Survey& survey = batch.run.survey;
  const std::int64_t phases = std::ssize(survey.phases);
  std::vector<physics::Launch> fans;
  for (std::int64_t fan = batch.first / per_fan_; fan <= (batch.first + count_ - 1) / per_fan_; ++fan) {
    fans.push_back(launch_of(batch.run, fan / phases, static_cast<int>(fan % phases)));
  }
  std::vector<double> angles(std::min<std::size_t>(per_fan_, count_));
  for (unsigned i = 0; i < angles.size(); ++i) angles[i] = survey.angles[(skipped_ + i) % per_fan_];
  fans_ = Buffer(batch.queue, fans);
  angles_ = Buffer(batch.queue, angles);
}

RaySet::RaySet(kernels::Queue& queue, const std::vector<physics::Launch>& launches)
    : fans_(queue, launches), count_(static_cast<int>(launches.size())) {}

double rays_a_batch(const Run& run, double bytes_a_ray) {
  const survey::Survey& survey = run.survey;
  const kernels::Capacity& capacity = run.capacity;
  const auto total = static_cast<double>(run.shots() * survey.rays_per_shot());
  // Enough to fill the lanes or the GPU, yet few enough to be checkpointed soon and shared among workers.
  const double filling = run.on_host() ? 2.0 * capacity.rays_at_once : capacity.rays_at_once / 2.0;
  const double by_steps = capacity.steps_a_batch * survey.trace.step / survey.trace.max_time;
  const double rays =
      std::max(filling, std::min(by_steps, std::ceil(total / 4 / (run.on_host() ? capacity.workers : 1))));
  // A host worker's batch should fit its share of the way to the writer, or it would wait for its turn there.
  const double bytes = run.on_host() ? std::min(run.worker_bytes(), 8e6) : std::min(run.kernel_bytes(), 1e9);
  const double launches =
      static_cast<double>(survey.angles.count) * run.worker_bytes() / (4 * sizeof(physics::Launch));
  const double angles = run.worker_bytes() / (2 * sizeof(double));
  const double on_the_host =
      static_cast<double>(survey.angles.count) > angles || survey.output.paths ? angles : launches;
  return std::min({rays, std::max(bytes / bytes_a_ray, run.on_host() ? filling : 32), on_the_host});
}

}  // namespace raytrace::trace
