#pragma once

#include "math/number.hpp"

/// Integer sums and minima do not depend on the order of their terms, so reductions built on these are
/// reproducible. A CPU worker has its buffers to itself and needs no atomic instruction.
namespace raytrace::kernels {

using Word = unsigned long long;  // the 64-bit type of CUDA's atomics

/// Returns the value before.
template <class Integer>
RT_INLINE Integer atomic_add(Integer* total, Integer amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(total, amount);
#else
  const Integer before = *total;
  *total += amount;
  return before;
#endif
}

RT_INLINE void atomic_min(Word* least, Word value) {
#ifdef __CUDA_ARCH__
  atomicMin(least, value);
#else
  *least = min(*least, value);
#endif
}

}  // namespace raytrace::kernels
