#pragma once

#include <string>
#include <vector>

#include "survey/survey.hpp"

namespace raytrace::app {

/// Loads a survey's file, changed by each --set.
survey::Survey load_survey(const std::string& file, const std::vector<std::string>& overrides);

}  // namespace raytrace::app
