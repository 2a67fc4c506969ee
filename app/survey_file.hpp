#pragma once

#include <string>
#include <vector>

#include "input/node.hpp"
#include "survey/survey.hpp"

namespace raytrace::app {

/// Loads a survey's file, changed by each --set.
survey::Survey load_survey(const std::string& file, const std::vector<std::string>& overrides);

/// The same, not yet checked.
input::Node read_survey(const std::string& file, const std::vector<std::string>& overrides);

}  // namespace raytrace::app
