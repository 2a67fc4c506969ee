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

FanRays::Listed FanRays::list_what_fits(kernels::Siblings* siblings, int most) const {
  constexpr double fewest_rays = 12;  // however little the memory: these nearly fill a CPU's lanes
  constexpr int most_rays_each = kernels::JudgeTubes::most_pieces + 1;
  kernels::Queue& queue = batch_.queue;
  const double room =
      std::max(fewest_rays, bytes_left() / static_cast<double>(capacity_ * sizeof(kernels::RayPoint)));
  const auto count = static_cast<int>(std::min<double>(most, room));  // each has a new ray
  Listed listed = {
      count, {queue, std::int64_t{count} * most_rays_each}, {queue, std::int64_t{count} * most_rays_each}};
  for (;;) {
    const auto counts = run::zeros<kernels::ListRays::Counts>(queue, 1);
    queue.run({kernels::ListRays{siblings, listed.new_rays.data(), listed.old_rays.data(), counts.data()}},
              listed.siblings);
    listed.counts = counts.read()[0];
    const auto rays = static_cast<double>(listed.rays());
    if (rays <= room) return listed;
    listed.siblings = std::max(1, static_cast<int>(listed.siblings * room / rays));
  }
}

RoundPart FanRays::trace(kernels::Siblings* siblings, int most) {
  constexpr double share_for_next_block = 0.25;
  kernels::Queue& queue = batch_.queue;
  latest_ = {};
  for (;; capacity_ *= 2) {  // until no ray has more points than that
    const Listed listed = list_what_fits(siblings, most);
    const kernels::ListRays::Counts& counts = listed.counts;
    Block block(queue, listed.rays() * capacity_);
    kernels::RayPoint* const old_points = block.data() + std::int64_t{counts.new_rays} * capacity_;
    const auto overflows = run::zeros<int>(queue, 1);
    const std::int64_t steps = launch(listed.new_rays, counts.new_rays, block.data(), overflows.data());
    launch(listed.old_rays, counts.old_rays, old_points, overflows.data());
    if (overflows.read()[0] > 0) continue;

    // A ray that starts on a wavefront counts its steps from the shot's time.
    const std::int64_t steps_a_point = std::lround(settings_.point_interval / batch_.run.survey.trace.step);
    steps_ += steps - static_cast<std::int64_t>(counts.points_skipped) * steps_a_point;

    const auto bytes = static_cast<double>(block.size() * sizeof(kernels::RayPoint));
    const bool keeps = bytes_left() - bytes >= share_for_next_block * bytes_;
    RoundPart part = {siblings, listed.siblings, {queue, counts.tubes}};
    queue.run({kernels::FormTubes{siblings, block.data(), old_points, capacity_,
                                  keeps ? rounds() - 1 : kernels::KeptRay::given_up, part.tubes.data()}},
              part.count);
    points_kept_ += keeps ? block.size() : 0;
    (keeps ? kept_.back().emplace_back() : latest_) = std::move(block);
    return part;
  }
}

/// It takes the model on the host, but only a shot on an interface needs it.
void FanRays::set_strengths(const run::Buffer<kernels::FanRay>& rays, int count) const {
  const survey::Survey& survey = batch_.run.survey;
  const auto is_across = [&](const kernels::Fan& fan) { return starts_across_interface(survey.model, fan); };
  if (!(settings_.ranks_strength || settings_.amplitudes) || std::ranges::none_of(fans_.list, is_across))
    return;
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
