#pragma once

#include "base/context.hpp"
#include "kernels/device/backend.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

/// If the survey's step may be too long, measures its error on a sample of the rays. If that is large, warns
/// with the step that would do. `host` is a CPU, so the advice is the same whatever traces the survey.
void warn_of_long_step(const Context& context, const survey::Survey& survey, kernels::Backend& host);

}  // namespace raytrace::products
