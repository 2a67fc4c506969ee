#include "survey/survey.hpp"

#include <algorithm>

namespace raytrace::survey {

bool Survey::travels_as(physics::Wave wave) const {
  return std::any_of(phases.begin(), phases.end(), [&](const Phase& phase) {
    return phase.wave == wave || std::any_of(phase.events.begin(), phase.events.end(),
                                             [&](const physics::Event& event) { return event.wave == wave; });
  });
}

std::vector<physics::Wave> Survey::waves() const {
  std::vector<physics::Wave> all = {physics::Wave::p, physics::Wave::s, physics::Wave::sh};
  std::erase_if(all, [&](physics::Wave wave) { return !travels_as(wave); });
  return all;
}

bool Survey::has_events() const {
  return std::ranges::any_of(phases, [](const Phase& phase) { return !phase.events.empty(); });
}

bool Survey::is_all_direct_p() const { return !has_events() && waves() == std::vector{physics::Wave::p}; }

std::pair<double, double> Survey::angles_to_search() const {
  const std::vector<double> ends = {angles.first, angles.last};
  const std::vector<double>& values = angles.listed.empty() ? ends : angles.listed;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  // Within a degree of the whole circle, as -179 to 180 is, allowing for rounding.
  constexpr double closed = 359 - 1e-9;
  if (*most - *least >= closed) return {-180, 180};
  return {*least, *most};
}

}  // namespace raytrace::survey
