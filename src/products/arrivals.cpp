#include "products/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "products/coverage.hpp"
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

/// At the shot and at the receiver.
std::pair<physics::Wave, physics::Wave> waves_of(const survey::Survey& survey, const Arrival& arrival) {
  const survey::Phase& phase = survey.phases[arrival.launch.phase];
  return {phase.wave, phase.wave_after(phase.events.size())};
}

/// Two phases can name one ray: `P` and a `turn`, or reflections from two tops where they touch.
bool are_one_wave(const survey::Survey& survey, const Arrival& a, const Arrival& b) {
  constexpr double same_time = 1e-5;   // as a share: fifty times what aiming leaves
  constexpr double same_angle = 1e-2;  // degrees
  return a.launch.phase != b.launch.phase && a.contacts == b.contacts &&
         std::abs(a.launch.stop_time - b.launch.stop_time) <= same_time * a.launch.stop_time &&
         norm(direction_of(a.launch) - direction_of(b.launch)) <= same_angle * radians_per_degree &&
         a.launch.is_head_wave() == b.launch.is_head_wave() && waves_of(survey, a) == waves_of(survey, b);
}

void put_seismograms(const run::Batch& batch, const search::ReceiverRange& range,
                     const std::vector<Arrival>& arrivals, const Synthesizer& synthesizer) {
  const survey::Survey& survey = batch.run.survey;
  const std::int64_t samples = survey.output.seismograms->samples;
  const std::int64_t receivers = range.end - range.first;
  constexpr std::int64_t samples_at_once = 250'000;  // a megabyte
  const std::int64_t together = std::max<std::int64_t>(1, samples_at_once / samples);
  auto next = arrivals.begin();
  std::vector<Pulse> pulses;
  for (std::int64_t first = 0; first < batch.count * receivers; first += together) {
    const std::int64_t count = std::min(together, batch.count * receivers - first);
    std::vector<float> traces(count * samples);
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t shot = batch.shot((first + i) / receivers);
      pulses.clear();
      for (const auto of_trace = next; next != arrivals.end() && next->shot == shot &&
                                       next->receiver == range.first + (first + i) % receivers;
           ++next) {
        if (std::any_of(of_trace, next,
                        [&](const Arrival& other) { return are_one_wave(survey, other, *next); }))
          continue;
        pulses.push_back({next->launch.stop_time, next->amplitude * next->recorded, next->t_star});
      }
      synthesizer.add(pulses, std::span(traces).subspan(i * samples, samples));
    }
    batch.out.put("seismograms/data", traces);
  }
  batch.add_to("silent_head_waves", std::count_if(arrivals.begin(), arrivals.end(),
                                                  [](const Arrival& a) { return a.launch.is_head_wave(); }));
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

std::vector<bool> are_picked(const survey::Survey& survey, const std::vector<Arrival>& arrivals) {
  std::vector<bool> picked(arrivals.size());
  for (std::size_t first = 0, end = 0; first < arrivals.size(); first = end) {
    const int shot = arrivals[first].shot, receiver = arrivals[first].receiver;
    while (end < arrivals.size() && arrivals[end].shot == shot && arrivals[end].receiver == receiver) ++end;
    for (const survey::PickedPairs::Entry& entry : survey.output.arrivals->picked->of(shot, receiver)) {
      std::size_t earliest = end;
      for (std::size_t i = first; i < end; ++i) {
        const physics::Launch<3>& launch = arrivals[i].launch;
        if (!std::ranges::binary_search(survey.picks->groups[entry.group], launch.phase)) continue;
        if (earliest == end || launch.stop_time < arrivals[earliest].launch.stop_time) earliest = i;
      }
      if (earliest < end) picked[earliest] = true;
    }
  }
  return picked;
}

void put_arrival_rows(const run::Batch& batch, const std::vector<Arrival>& arrivals) {
  const auto put = [&](const char* name, auto value_of) {
    batch.out.put_each(std::string("arrivals/") + name, std::ssize(arrivals),
                       [&](std::int64_t i) { return value_of(arrivals[i]); });
  };
  put("shot", [](const Arrival& a) { return a.shot; });
  put("receiver", [](const Arrival& a) { return a.receiver; });
  put("phase", [](const Arrival& a) { return a.launch.phase; });
  put("t", [](const Arrival& a) { return a.launch.stop_time; });
  put("angle", [](const Arrival& a) { return a.angle; });
  put("azimuth", [](const Arrival& a) { return a.azimuth; });
  put("py", [](const Arrival& a) { return a.slowness.y; });
  put("bounce_y", [](const Arrival& a) { return a.bounce.y; });
  put("px", [](const Arrival& a) { return a.slowness.x; });
  put("pz", [](const Arrival& a) { return a.slowness.z; });
  put("miss", [](const Arrival& a) { return a.miss; });
  put("spreading", [](const Arrival& a) { return a.spreading; });
  put("kmah", [](const Arrival& a) { return a.kmah; });
  put("amplitude", [](const Arrival& a) { return modulus(a.amplitude); });
  put("phase_shift", [](const Arrival& a) { return degrees_of(a.amplitude); });
  put("t_star", [](const Arrival& a) { return a.t_star; });
  put("bounce_x", [](const Arrival& a) { return a.bounce.x; });
  put("bounce_z", [](const Arrival& a) { return a.bounce.z; });
  put("incidence", [](const Arrival& a) { return a.incidence; });
  put("coefficient", [](const Arrival& a) { return a.coefficient; });
  const auto lacks_coefficient = [](const Arrival& a) {
    return std::isfinite(a.spreading) && std::isnan(a.amplitude.re);
  };
  if (const auto count = std::ranges::count_if(arrivals, lacks_coefficient); count > 0)
    batch.add_to("unknown_amplitudes", count);
  batch.add_to("arrivals/found", std::ssize(arrivals));
}

std::int64_t pairs_reached(const std::vector<Arrival>& arrivals) {
  std::int64_t reached = 0;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    if (i == 0 || arrivals[i].shot != arrivals[i - 1].shot ||
        arrivals[i].receiver != arrivals[i - 1].receiver)
      ++reached;
  }
  return reached;
}

void count_pairs(const run::Batch& batch, std::int64_t reached) {
  const survey::Survey& survey = batch.run.survey;
  std::int64_t pairs = batch.count * survey.receivers.size();
  if (survey.pairs) {
    const auto before = [&](std::int64_t shot) {
      return std::lower_bound(survey.pairs->begin(), survey.pairs->end(),
                              std::pair(static_cast<int>(shot), 0));
    };
    pairs = 0;
    for (int i = 0; i < batch.count; ++i) {
      const std::int64_t shot = batch.shot(i);
      pairs += before(shot + 1) - before(shot);
    }
  }
  batch.add_to("arrivals/pairs", pairs);
  batch.add_to("arrivals/empty_pairs", pairs - reached);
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
  if (receivers.first == 0) count_pairs(batch, 0);
  batch.add_to("arrivals/empty_pairs", -pairs_reached(arrivals));
  if (synthesizer != nullptr) put_seismograms(batch, receivers, arrivals, *synthesizer);

  if (arrivals.empty() || !output.follows_arrivals()) return;
  (batch.run.survey.model.is_3d() ? follow_arrivals<3> : follow_arrivals<2>)(batch, arrivals);
}

}  // namespace raytrace::products
