#include "search/fan/fan_rays.hpp"

#include <algorithm>
#include <cmath>

#include "run/scene.hpp"

namespace raytrace::search {

FanRays::FanRays(const run::Batch& batch, const FanSettings& settings, double bytes)
    : batch_(batch), settings_(settings), bytes_(bytes), capacity_(settings.likely_points) {}

const kernels::RayPoint* FanRays::point_of(const KeptRay& ray, int number) const {
  assert(has_points(ray) && number >= ray.start.first_point);
  const Block& block = blocks_[ray.block];
  return block.points.data() + std::int64_t{ray.slot} * block.capacity + (number - ray.start.first_point);
}

double FanRays::bytes_left() const {
  return bytes_ - static_cast<double>(points_held_ * sizeof(kernels::RayPoint));
}

std::int64_t FanRays::room() const {
  return static_cast<std::int64_t>(bytes_left() / static_cast<double>(capacity_ * sizeof(kernels::RayPoint)));
}

bool FanRays::trace(const kernels::Fan* fans, std::vector<KeptRay*> rays) {
  const auto again =
      std::stable_partition(rays.begin(), rays.end(), [](const KeptRay* ray) { return ray->block < 0; });
  Block block = {{batch_.queue, std::ssize(rays) * capacity_}, capacity_};
  const auto overflows = run::zeros<int>(batch_.queue, 1);
  const std::int64_t steps = launch(fans, {rays.begin(), again}, block.points.data(), overflows.data());
  launch(fans, {again, rays.end()}, block.points.data() + (again - rays.begin()) * capacity_,
         overflows.data());
  if (overflows.read()[0] > 0) {
    capacity_ *= 2;
    return false;
  }

  steps_ += steps;
  for (int slot = 0; slot < std::ssize(rays); ++slot) {
    rays[slot]->block = static_cast<int>(blocks_.size());
    rays[slot]->slot = slot;
  }
  points_held_ += block.points.size();
  blocks_.push_back(std::move(block));
  return true;
}

std::int64_t FanRays::launch(const kernels::Fan* fans, std::span<KeptRay* const> rays,
                             kernels::RayPoint* points, int* overflows) const {
  if (rays.empty()) return 0;
  std::vector<kernels::FanRay> starts;
  starts.reserve(rays.size());
  for (const KeptRay* ray : rays) starts.push_back(ray->start);
  const run::Buffer placed(batch_.queue, starts);
  const double interval = settings_.point_interval;
  const auto trace_as = [&]<class Job>(Job job) {
    job = {fans,   placed.data(), interval,  static_cast<typename Job::T>(interval),
           points, capacity_,     overflows, settings_.anisotropic};
    return batch_.queue.trace(batch_.run.scene.tracing(job, settings_.stop_time),
                              static_cast<int>(rays.size()));
  };
  std::int64_t steps = settings_.dynamic           ? trace_as(kernels::DynamicFanJob())
                       : settings_.from_wavefronts ? trace_as(kernels::KinematicFanJob<float>())
                                                   : trace_as(kernels::KinematicFanJob<double>());
  // A ray that starts on a wavefront counts its steps from the shot's time.
  const std::int64_t steps_a_point = std::lround(interval / batch_.run.survey.trace.step);
  for (const kernels::FanRay& ray : starts) steps -= ray.first_point * steps_a_point;
  return steps;
}

void FanRays::make_room() {
  constexpr double share_for_next_block = 0.25;
  if (bytes_left() >= share_for_next_block * bytes_) return;
  points_held_ -= blocks_.back().points.size();
  blocks_.back().points = {};
}

void FanRays::keep_only(std::span<const KeptRay> rays) {
  std::vector<bool> used(blocks_.size());
  for (const KeptRay& ray : rays) {
    if (ray.block >= 0) used[ray.block] = true;
  }
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    if (used[i]) continue;
    points_held_ -= blocks_[i].points.size();
    blocks_[i].points = {};
  }
}

}  // namespace raytrace::search
