#include "search/fan/first_fans.hpp"

#include <algorithm>
#include <cmath>

#include "model/interfaces.hpp"
#include "survey/scales.hpp"

namespace raytrace::search {
namespace {

/// Degrees added at each end of a limited fan, so that a table node on its last ray is inside a tube.
constexpr double angle_margin = 0.005;
constexpr double most_first_head_waves = 1000;

/// low, high and the multiples of `spacing` between them.
std::vector<double> spanning(double low, double high, double spacing) {
  std::vector<double> values = {low};
  for (double i = std::floor(low / spacing) + 1; i * spacing < high; ++i) values.push_back(i * spacing);
  values.push_back(high);
  return values;
}

FirstFan with_angles(const kernels::Fan& fan) {
  const double margin = fan.goes_round() || fan.over_shot ? 0 : angle_margin;
  return {fan, spanning(fan.low - margin, fan.high + margin, kernels::first_ray_spacing)};
}

void add_fans_over_shot(const survey::Survey& survey, kernels::Fan fan, std::vector<FirstFan>& fans) {
  const model::Model& model = survey.model;
  const physics::Launch<2> shot = fan.launch;
  const survey::Phase& phase = survey.phases[shot.phase];
  const std::optional<int> over = model::layer_over(model, shot.layer, shot.position);
  if (!over) return;
  const double sine = model.velocity(phase.wave, *over, shot.position) /
                      model.velocity(phase.wave, shot.layer, shot.position);
  const bool transmits_here =
      !phase.events.empty() && phase.events[0].action == physics::Action::transmit &&
      phase.events[0].names_top_between(model.layers[*over].formation, model.layers[shot.layer].formation);
  if (!(sine > 0 && sine < 1) || transmits_here) return;

  const Vec<double, 2> tangent = model::basis_of_top(model, shot.layer, shot.position.x).tangent;
  const double up = std::atan2(tangent.z, -tangent.x) / radians_per_degree;
  const double critical = std::asin(sine) / radians_per_degree;
  const auto [low, high] = std::pair(fan.low, fan.high);
  fan.launch.layer = *over;
  fan.over_shot = true;
  for (double turn = 360 * std::floor(low / 360 - 1); turn < high + 360; turn += 360) {
    for (const auto& [from, to] : {std::pair(-90.0, -critical), std::pair(critical, 90.0)}) {
      fan.low = std::max(low, turn + up + from);
      fan.high = std::min(high, turn + up + to);
      if (fan.low < fan.high) fans.push_back(with_angles(fan));
    }
  }
}

}  // namespace

std::vector<FirstFan> fans_of_shot(const survey::Survey& survey, const physics::Launch<2>& launch, int shot) {
  const auto [low, high] = survey.angles_to_search();
  const kernels::Fan fan = {launch, shot, survey.model.size() * radians_per_degree, low, high};
  std::vector<FirstFan> fans = {with_angles(fan)};
  add_fans_over_shot(survey, fan, fans);
  return fans;
}

FirstFan fan_of_head_waves(const survey::Survey& survey, kernels::Fan fan, double critical_angle) {
  const double fastest = survey::scales_of(survey).fastest;
  fan.launch.angle = critical_angle;
  fan.launch.refractor_time = 0;
  fan.divergence = fastest;
  const double longest = survey::ray_durations(survey, fan.launch.stop_time).very_long_ray;
  const double one_split = 2 * survey.trace.ray_spacing / fastest;  // from the spacing that is wanted
  return {fan, spanning(0, longest, std::max(one_split, longest / most_first_head_waves))};
}

}  // namespace raytrace::search
