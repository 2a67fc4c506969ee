#pragma once

#include <optional>

#include "base/context.hpp"
#include "physics/integrate/dormand_prince.hpp"
#include "run/placed_data.hpp"
#include "survey/survey.hpp"

namespace raytrace::run {

/// The stepper for the survey's tolerance. If it gives neither that nor a step, one for its searches, where
/// that would be quicker than RK4.
std::optional<physics::DormandPrince> error_control_for(const Context& context, const survey::Survey& survey,
                                                        bool searches_in_double, PlacedData& data);

}  // namespace raytrace::run
