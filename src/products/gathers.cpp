#include "products/gathers.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace::products {
namespace {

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

}  // namespace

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

}  // namespace raytrace::products
