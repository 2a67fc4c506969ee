#pragma once

#include <string>
#include <vector>

namespace raytrace::app {

/// Prints the resolved survey, with its layers, ray count and likely output size as comments, so that it
/// runs.
void check(const std::string& file, const std::vector<std::string>& overrides);

}  // namespace raytrace::app
