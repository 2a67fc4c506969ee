#include "result/older_versions.hpp"

#include <algorithm>

#include "model/interfaces.hpp"

namespace raytrace::result {
namespace {

/// Earlier versions differ for stations on interfaces, turns, head waves and rays through a sphere's centre.
bool has_rays_corrected_in_1_2(const survey::Survey& survey) {
  const auto turns_or_runs = [](const survey::Phase& phase) {
    return std::any_of(phase.events.begin(), phase.events.end(), [](const physics::Event& event) {
      return event.action == physics::Action::turn || event.action == physics::Action::head;
    });
  };
  const bool searches = survey.output.is_by(survey::Method::rays);
  return survey.traces_rays() && (survey.model.reaches_centre() ||
                                  std::any_of(survey.phases.begin(), survey.phases.end(), turns_or_runs) ||
                                  (searches && model::has_interfaces(survey.model)));
}

/// Earlier versions have no head waves that come or go by grazing, where the upper side is the faster.
bool has_rays_corrected_in_1_3(const survey::Survey& survey) {
  return std::ranges::any_of(survey.phases, [&](const survey::Phase& phase) {
    return std::ranges::any_of(phase.events, [&](const physics::Event& event) {
      return event.action == physics::Action::head &&
             model::has_inversion(survey.model, event.formation, event.wave);
    });
  });
}

}  // namespace

std::string oldest_version_with_same_values(const survey::Survey& survey) {
  if (survey.model.is_3d()) return "1.0.0";  // the versions that these corrected had no 3-D
  // Earlier versions let the solver's own error replace a ray's time.
  const bool fills_tables = survey.output.tables && survey.output.tables->fill;
  if (fills_tables || has_rays_corrected_in_1_3(survey)) return "1.3.0";
  return has_rays_corrected_in_1_2(survey) ? "1.2.0" : "1.0.0";
}

}  // namespace raytrace::result
