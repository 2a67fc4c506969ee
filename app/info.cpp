#include "info.hpp"

#include <fmt/core.h>

#include "io/summary.hpp"

namespace raytrace::app {

void info(const InfoOptions& options) { fmt::print("{}\n", io::describe(options.result)); }

}  // namespace raytrace::app
