#pragma once

#include <string>

#include "survey/survey.hpp"

namespace raytrace::app {

/// The layers as they were understood, as YAML comments.
std::string layer_table(const survey::Survey& survey);

}  // namespace raytrace::app
