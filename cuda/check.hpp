#pragma once

#include <cuda_runtime_api.h>

#include "base/message.hpp"

namespace raytrace::cuda {

/// What went wrong, and what a user can do about it.
Message explain(cudaError_t error);

/// Throws RunError, or OutOfMemory, if a call failed. `doing` reads "while <doing>".
void check(cudaError_t error, const char* doing);

}  // namespace raytrace::cuda
