#pragma once

#include <cstddef>

#include "kernels/device/atomic.hpp"

namespace raytrace::kernels {
struct Tracing;
struct Pass;
struct Sweep;
}  // namespace raytrace::kernels

/// What the host needs of the kernels, which only nvcc compiles.
namespace raytrace::cuda {

/// A block holds its registers until its longest ray ends, so small blocks waste least.
inline constexpr int threads_a_block = 64;

/// The part of a job that one launch does. Rays too long for one launch wait in `saved` for the next.
struct Slice {
  int first = 0;
  int count = 0;
  float steps = huge<float>;  ///< that a ray may take in this launch
  bool resumes = false;
  void* saved = nullptr;

  struct Totals {
    kernels::Word steps;    ///< of the rays that have ended
    kernels::Word waiting;  ///< rays saved by this launch
  };
  Totals* totals = nullptr;
};

/// Takes (tracer, job, Slice).
struct TraceKernel {
  const void* function = nullptr;
  const void* tracer = nullptr;
  const void* job = nullptr;
  std::size_t saved_bytes = 0;  ///< a ray
  int step_cost = 1;            ///< the medium's, and twice that for seven stages
  bool in_double = false;
};

/// For the engine of this index in kernels::AnyEngine. engine.cu defines one.
template <std::size_t Index>
TraceKernel trace_kernel(const kernels::Tracing& tracing);

/// Takes (pass, int count).
struct PassKernel {
  const void* function = nullptr;
  const void* pass = nullptr;
};

PassKernel pass_kernel(const kernels::Pass& pass);

/// Takes (sweep, int level, int count): the tiles of one level depend only on those of lower levels.
struct SweepKernel {
  const void* function = nullptr;
  const void* sweep = nullptr;
  int levels = 0;
  int count = 0;  ///< of threads, for any level
};

SweepKernel sweep_kernel(const kernels::Sweep& sweep);

/// Any kernel, to ask whether this build has code for a GPU.
const void* some_kernel();

}  // namespace raytrace::cuda
