#include "products/arrival_rows.hpp"

#include <algorithm>
#include <cmath>

#include "survey/residuals.hpp"

namespace raytrace::products {
namespace {

std::int64_t pairs_reached(const std::vector<Arrival>& arrivals) {
  std::int64_t reached = 0;
  for (std::size_t i = 0; i < arrivals.size(); ++i) {
    if (i == 0 || arrivals[i].shot != arrivals[i - 1].shot ||
        arrivals[i].receiver != arrivals[i - 1].receiver)
      ++reached;
  }
  return reached;
}

}  // namespace

std::vector<bool> are_picked(const survey::Survey& survey, const std::vector<Arrival>& arrivals) {
  std::vector<bool> picked(arrivals.size());
  for (std::int64_t first = 0, end = 0; first < std::ssize(arrivals); first = end) {
    const int shot = arrivals[first].shot, receiver = arrivals[first].receiver;
    while (end < std::ssize(arrivals) && arrivals[end].shot == shot && arrivals[end].receiver == receiver)
      ++end;
    for (const survey::PickedPairs::Entry& entry : survey.output.arrivals->picked->of(shot, receiver)) {
      survey::Match match;
      for (std::int64_t i = first; i < end; ++i) {
        const physics::Launch<3>& launch = arrivals[i].launch;
        match.consider({i, launch.stop_time, launch.phase}, survey.picks->groups[entry.group]);
      }
      if (match.exists()) picked[match.arrival] = true;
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
  batch.add_to("arrivals/empty_pairs", -pairs_reached(arrivals));
}

void count_pairs(const run::Batch& batch) {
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
  batch.add_to("arrivals/empty_pairs", pairs);
}

}  // namespace raytrace::products
