#include "products/arrivals.hpp"

#include <algorithm>
#include <tuple>

#include "products/arrival_rows.hpp"
#include "products/coverage.hpp"
#include "products/gathers.hpp"
#include "products/jacobian.hpp"
#include "products/paths.hpp"

namespace raytrace::products {
namespace {

void keep_first(std::vector<Arrival>& arrivals) {
  const auto key = [](const Arrival& a) { return std::tie(a.shot, a.receiver, a.launch.phase); };
  arrivals.erase(std::unique(arrivals.begin(), arrivals.end(),
                             [&](const auto& a, const auto& b) { return key(a) == key(b); }),
                 arrivals.end());
}

/// Traces the arrivals' rays again, for all that is made of their paths.
template <int D>
void follow_arrivals(const run::Batch& batch, const std::vector<Arrival>& arrivals) {
  const survey::Output& output = batch.run.survey.output;
  std::vector<physics::Launch<D>> launches;
  launches.reserve(arrivals.size());
  for (const Arrival& arrival : arrivals) launches.push_back(physics::launch_in<D>(arrival.launch));
  const run::RaySet<D> rays(batch.queue, launches);
  if (output.arrivals->paths)
    batch.add_to("steps", trace_paths<double, D>(batch, rays,
                                                 {output.arrival_paths, "arrivals", "arrival_paths"}, {}));
  if (output.sensitivity) put_sensitivity(batch, rays);
  if (output.illuminates_by_arrivals()) illuminate(batch, rays);
  if (output.jacobian) put_jacobian(batch, rays);
}

template <class TwoPoint>
void add_arrivals_at_shots(const run::Batch& batch, const search::FanRange& range, const TwoPoint& two_point,
                           std::vector<Arrival>& arrivals) {
  const survey::Survey& survey = batch.run.survey;
  for (int i = range.first; i < range.first + range.count; ++i) {
    const int shot = i / range.phases;
    const survey::Station source = survey.shot(batch.shot(shot));
    for (const survey::Station& receiver : two_point.receivers_of(shot - range.first_shot())) {
      if (const auto arrival = arrival_at_shot(survey, source, i % range.phases, receiver))
        arrivals.push_back(*arrival);
    }
  }
}

}  // namespace

std::vector<Arrival> find_arrivals(const run::Batch& batch, const search::FanRange& range,
                                   const search::FanSearch& fans, search::TwoPointSearch& two_point) {
  const survey::Survey& survey = batch.run.survey;
  const std::vector<search::TwoPointRay> rays = two_point.finish();
  std::vector<Arrival> arrivals;
  arrivals.reserve(rays.size() + range.count);
  for (const search::TwoPointRay& found : rays) {
    const std::vector<survey::Station>& stations = two_point.receivers_of(found.shot);
    const auto receiver = std::partition_point(stations.begin(), stations.end(),
                                               [&](const auto& at) { return at.index < found.receiver; });
    arrivals.push_back(arrival_of(survey, batch.shot(range.first_shot() + found.shot), fans.fans()[found.fan],
                                  found.ray, *receiver));
  }
  add_arrivals_at_shots(batch, range, two_point, arrivals);
  return arrivals;
}

std::vector<Arrival> find_arrivals(const run::Batch& batch, const search::FanRange& range,
                                   const search::FrontSearch& fronts, search::TwoPointSearch3d& two_point) {
  std::vector<Arrival> arrivals;
  for (const search::TwoPointRay3d& found : two_point.finish()) {
    const kernels::FrontFan& fan = fronts.fans()[found.fan];
    arrivals.push_back(arrival_of(batch.run.survey, batch.shot(range.first_shot() + fan.shot), fan, found.ray,
                                  found.receiver));
  }
  add_arrivals_at_shots(batch, range, two_point, arrivals);
  return arrivals;
}

void put_arrivals(const run::Batch& batch, const search::ReceiverRange& receivers,
                  std::vector<Arrival> arrivals, const Synthesizer* synthesizer) {
  const survey::Output& output = batch.run.survey.output;
  const auto key = [](const Arrival& a) {
    return std::tie(a.shot, a.receiver, a.launch.phase, a.launch.stop_time, a.angle, a.launch.angle,
                    a.launch.azimuth);
  };
  std::sort(arrivals.begin(), arrivals.end(),
            [&](const Arrival& a, const Arrival& b) { return key(a) < key(b); });
  if (output.arrivals->first_only) keep_first(arrivals);
  if (output.arrivals->picked) arrivals = chosen_of(arrivals, are_picked(batch.run.survey, arrivals));
  put_arrival_rows(batch, arrivals);
  if (receivers.first == 0) count_pairs(batch);
  if (synthesizer != nullptr) put_seismograms(batch, receivers, arrivals, *synthesizer);

  if (arrivals.empty() || !output.follows_arrivals()) return;
  (batch.run.survey.model.is_3d() ? follow_arrivals<3> : follow_arrivals<2>)(batch, arrivals);
}

}  // namespace raytrace::products
