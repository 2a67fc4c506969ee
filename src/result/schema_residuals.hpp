#pragma once

#include "result/layout.hpp"
#include "survey/survey.hpp"

namespace raytrace::result {

/// /residuals, which residuals.hpp fills. The survey must have picks, and outlive the layout.
void add_residuals(Layout& layout, const survey::Survey& survey);

}  // namespace raytrace::result
