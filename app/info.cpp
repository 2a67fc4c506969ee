#include "info.hpp"

#include <fmt/core.h>

#include "process.hpp"
#include "store/summary.hpp"

namespace raytrace::app {

void info(const InfoOptions& options) {
  fmt::print("{}\n", store::describe(process_context().log, options.result));
}

}  // namespace raytrace::app
