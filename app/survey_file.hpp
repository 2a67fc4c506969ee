#pragma once

#include <string>
#include <vector>

#include "input/node.hpp"

namespace raytrace::app {

/// Reads a survey's file, changed by each --set.
input::Node read_survey(const std::string& file, const std::vector<std::string>& overrides);

}  // namespace raytrace::app
