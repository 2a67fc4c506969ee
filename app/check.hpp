#pragma once

#include "run.hpp"

namespace raytrace::app {

/// Prints the resolved survey, with its layers, ray count, likely output size and peak memory as comments, so
/// that it runs.
void check(const RunOptions& options);

}  // namespace raytrace::app
