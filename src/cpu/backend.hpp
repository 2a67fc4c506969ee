#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace raytrace::cpu {

/// Those that this build has and this CPU runs, the widest last.
std::vector<std::string> instruction_sets();

/// Uses the widest instruction set, or the one that RAYTRACE_SIMD names.
std::unique_ptr<kernels::Backend> open_backend(int threads);

}  // namespace raytrace::cpu
