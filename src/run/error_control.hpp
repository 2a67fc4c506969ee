#pragma once

#include <optional>

#include "base/context.hpp"
#include "physics/integrate/dormand_prince.hpp"
#include "run/placed_data.hpp"
#include "survey/survey.hpp"

namespace raytrace::run {

/// The stepper for the rays of `angles`, if the survey gives a tolerance.
std::optional<physics::DormandPrince> error_control_of_rays(const Context& context,
                                                            const survey::Survey& survey, PlacedData& data);

/// That for searches, whose tolerance is also as fine as aiming needs. If the survey gives neither a
/// tolerance nor a step, there is one where it would be quicker than RK4.
///
/// There is none for a grid with detail throughout. Its rays can be chaotic, and a search must then follow
/// them to an angle's last digits. Only fixed steps keep a ray a smooth function of its angle down to those.
std::optional<physics::DormandPrince> error_control_of_search(const Context& context,
                                                              const survey::Survey& survey, PlacedData& data);

/// The RK4 step for a search that has none.
double fixed_step_of_search(const survey::Survey& survey);

}  // namespace raytrace::run
