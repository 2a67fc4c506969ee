#include "search/fan/fan_rays.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/passes.hpp"
#include "run/scene.hpp"
#include "search/fan/first_fans.hpp"

namespace raytrace::search {

FanRays::FanRays(const run::Batch& batch, const FanSettings& settings, const PlacedFans& fans, double bytes)
    : batch_(batch), settings_(settings), fans_(fans), bytes_(bytes), capacity_(settings.likely_points) {}

double FanRays::bytes_left() const {
  return bytes_ - static_cast<double>(points_kept_ * sizeof(kernels::RayPoint));
}

void FanRays::begin_round(std::span<const int> rounds_in_use) {
  for (std::size_t round = 0; round < rounds_in_use.size(); ++round) {
    if (rounds_in_use[round] != 0) continue;
    for (const Block& block : kept_[round]) points_kept_ -= block.size();
    kept_[round].clear();
  }
  kept_.emplace_back();
}

std::optional<run::Buffer<kernels::Tube>> FanRays::trace(kernels::Siblings* siblings, int count) {
  constexpr int fewest_rays = 8;  // however little the memory: these fill a CPU's lanes
  constexpr double share_for_next_block = 0.25;
  kernels::Queue& queue = batch_.queue;
  latest_ = {};

  const std::int64_t most_rays = std::int64_t{count} * (kernels::JudgeTubes::most_pieces + 1);
  const run::Buffer<kernels::FanRay> new_rays(queue, most_rays), old_rays(queue, most_rays);
  const auto counts = run::zeros<kernels::ListRays::Counts>(queue, 1);
  queue.run({kernels::ListRays{siblings, new_rays.data(), old_rays.data(), counts.data()}}, count);
  const kernels::ListRays::Counts listed = counts.read()[0];
  const std::int64_t rays = listed.new_rays + listed.old_rays;

  for (;; capacity_ *= 2) {  // until no ray has more points than that
    const auto bytes = static_cast<double>(rays * capacity_ * sizeof(kernels::RayPoint));
    if (rays > fewest_rays && bytes > bytes_left()) return std::nullopt;
    Block block(queue, rays * capacity_);
    kernels::RayPoint* const old_points = block.data() + std::int64_t{listed.new_rays} * capacity_;
    const auto overflows = run::zeros<int>(queue, 1);
    const std::int64_t steps = launch(new_rays, listed.new_rays, block.data(), overflows.data());
    launch(old_rays, listed.old_rays, old_points, overflows.data());
    if (overflows.read()[0] > 0) continue;

    // A ray that starts on a wavefront counts its steps from the shot's time.
    const std::int64_t steps_a_point = std::lround(settings_.point_interval / batch_.run.survey.trace.step);
    steps_ += steps - static_cast<std::int64_t>(listed.points_skipped) * steps_a_point;

    const bool keeps = bytes_left() - bytes >= share_for_next_block * bytes_;
    run::Buffer<kernels::Tube> tubes(queue, listed.tubes);
    queue.run({kernels::FormTubes{siblings, block.data(), old_points, capacity_,
                                  keeps ? rounds() - 1 : kernels::KeptRay::given_up, tubes.data()}},
              count);
    points_kept_ += keeps ? block.size() : 0;
    (keeps ? kept_.back().emplace_back() : latest_) = std::move(block);
    return tubes;
  }
}

/// It takes the model on the host, but only a shot on an interface needs it.
void FanRays::set_strengths(const run::Buffer<kernels::FanRay>& rays, int count) const {
  const survey::Survey& survey = batch_.run.survey;
  if (!(settings_.ranks_strength || settings_.amplitudes) || survey.model.layers.size() == 1) return;
  std::vector<kernels::FanRay> starts = rays.read(0, count);
  for (kernels::FanRay& ray : starts) set_strength(survey, fans_.list[ray.fan], ray);
  rays.write(0, starts);
}

std::int64_t FanRays::launch(const run::Buffer<kernels::FanRay>& rays, int count, kernels::RayPoint* points,
                             int* overflows) const {
  if (count == 0) return 0;
  set_strengths(rays, count);
  const double interval = settings_.point_interval;
  const auto trace_as = [&]<class Job>(Job job) {
    job = {fans_.placed.data(),
           rays.data(),
           interval,
           static_cast<typename Job::T>(interval),
           points,
           capacity_,
           overflows,
           settings_.anisotropic};
    return batch_.queue.trace(batch_.run.scene.tracing(job, settings_.stop_time), count);
  };
  return settings_.dynamic           ? trace_as(kernels::DynamicFanJob())
         : settings_.from_wavefronts ? trace_as(kernels::KinematicFanJob<float>())
                                     : trace_as(kernels::KinematicFanJob<double>());
}

}  // namespace raytrace::search
