#include "products/late_pairs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "products/doubts.hpp"
#include "products/missing.hpp"

namespace raytrace::products {

void count_late_pairs(const run::Batch& batch, const search::ReceiverRange& range,
                      std::span<const Arrival> arrivals, const LeastTimes& least_times) {
  const survey::Survey& survey = batch.run.survey;
  std::set<physics::Wave> waves;
  for (const survey::Phase& phase : survey.phases) {
    if (may_be_late(survey.model, phase) && !survey.model.scales(phase.wave).cusp_at)
      waves.insert(phase.wave);
  }
  batch.add_to("arrivals/late_pairs", 0);
  if (waves.empty()) return;

  std::map<std::tuple<std::int64_t, int, physics::Wave>, double> first_rays;
  for (const Arrival& arrival : arrivals) {
    const survey::Phase& phase = survey.phases[arrival.launch.phase];
    if (!phase.events.empty()) continue;
    double& first =
        first_rays.try_emplace({arrival.shot, arrival.receiver, phase.wave}, huge<double>).first->second;
    first = std::min(first, arrival.launch.stop_time);
  }

  for (int i = 0; i < batch.count; ++i) {
    const std::int64_t shot = batch.shot(i);
    const std::vector<survey::Station> receivers = survey.receivers_of(shot, range.first, range.end);
    std::set<int> late;
    for (const physics::Wave wave : waves) {
      const std::vector<double> least = least_times.between(wave, survey.shot(shot), receivers);
      for (std::size_t k = 0; k < receivers.size(); ++k) {
        const auto ray = first_rays.find({shot, receivers[k].index, wave});
        const double time = ray == first_rays.end() ? survey.trace.max_time : ray->second;
        if (!(time > least[k] + least_times.tolerance(wave, least[k]))) continue;
        late.insert(receivers[k].index);
        if (ray == first_rays.end()) continue;
        double& largest = batch.out.tally().peaks["arrivals/largest_lateness"];
        largest = std::max(largest, time - least[k]);
      }
    }
    if (late.empty()) continue;
    batch.add_to("arrivals/late_pairs", std::ssize(late));
    batch.run.context.log.debug("shot {}: the first ray is late or missing at receivers {}",
                                station_text(survey.shots, static_cast<int>(shot)),
                                runs_text(survey.receivers, {late.begin(), late.end()}, INT_MAX));
  }
}

void warn_of_late_pairs(const Log& log, result::Tally tally) {
  const std::int64_t pairs = tally.counts["arrivals/late_pairs"];
  if (pairs == 0) return;
  const double lateness = tally.peaks["arrivals/largest_lateness"];
  log.warning(
      "{} pair{} late (the debug log names them): the first ray is missing{}. A head wave or a diffraction "
      "comes first there, or a ray that was not found. For first breaks, give the arrivals method: eikonal",
      pairs, pairs == 1 ? " is" : "s are",
      lateness > 0 ? fmt::format(", or up to {:.3g} s after the least time", lateness) : "");
}

}  // namespace raytrace::products
