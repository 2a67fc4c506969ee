#pragma once

#include <string>

namespace raytrace::app {

/// The one that RAYTRACE_SIMD names; empty if it is not set. Throws InputError if this CPU lacks it.
std::string wanted_instruction_set();

/// `raytrace devices`
void print_devices();

}  // namespace raytrace::app
