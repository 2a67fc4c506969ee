#pragma once

#include <string>

#include "input/node.hpp"
#include "survey/survey.hpp"

namespace raytrace::app {

/// The layers as they were understood, as YAML comments. `given` is the survey's `model` before any default
/// was filled in.
std::string layer_table(const survey::Survey& survey, input::Node given);

}  // namespace raytrace::app
