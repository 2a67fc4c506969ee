#pragma once

#include <cstddef>

#include "kernels/atomic.hpp"
#include "kernels/backend.hpp"

/// What the host needs of the kernels, which only nvcc compiles.
namespace raytrace::cuda {

/// A block holds its registers until its longest ray ends, so small blocks waste least.
inline constexpr int largest_block = 64;

/// The part of a job that one launch does. Rays too long for one launch wait in `saved` for the next.
struct Slice {
  int first = 0;
  int count = 0;
  double step = 0;
  float single_step = 0;  ///< or the compiler would convert it anew in every step
  float steps = 1e30F;    ///< that a ray may take in this launch
  bool resumes = false;
  void* saved = nullptr;

  struct Totals {
    kernels::Word steps;    ///< of the rays that have ended
    kernels::Word waiting;  ///< rays saved by this launch
  };
  Totals* totals = nullptr;
};

/// Takes (medium, job, Slice).
struct TraceKernel {
  const void* function = nullptr;
  std::size_t saved_bytes = 0;  ///< a ray
  const void* medium = nullptr;
  const void* job = nullptr;
  bool in_double = false;
};

/// Each gives no function if the medium is the other's. They are apart so that they compile side by side.
TraceKernel simple_kernel(const kernels::Tracing& tracing);
TraceKernel layered_kernel(const kernels::Tracing& tracing);

/// Takes (pass, int count).
struct PassKernel {
  const void* function = nullptr;
  const void* pass = nullptr;
};

PassKernel pass_kernel(const kernels::Pass& pass);

/// Any kernel, to ask whether this build has code for a GPU.
const void* some_kernel();

}  // namespace raytrace::cuda
