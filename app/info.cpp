#include "info.hpp"

#include <fmt/core.h>

#include "store/summary.hpp"

namespace raytrace::app {

void info(const InfoOptions& options) { fmt::print("{}\n", store::describe(options.result)); }

}  // namespace raytrace::app
