#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/device/backend.hpp"

namespace raytrace::cpu {

/// Those that this build has and this CPU runs, the widest last.
std::vector<std::string> instruction_sets();

/// Throws InputError unless the instruction set is one of those.
std::unique_ptr<kernels::Backend> open_backend(int threads, const std::string& instruction_set);

}  // namespace raytrace::cpu
