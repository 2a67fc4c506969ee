#pragma once

#include <cstddef>
#include <cstdint>

#include "base/stop.hpp"
#include "kernels/engines.hpp"

namespace raytrace::cpu {

enum class Instructions { baseline, avx2, avx512 };

/// Traces rays 0 to count - 1 on the engine of this index in kernels::AnyEngine, and returns the steps taken.
/// engine.cpp defines one of these.
template <Instructions Set, std::size_t Index>
std::int64_t trace_on_engine(const kernels::Tracing& tracing, int count, const StopRequest& stop);

/// The SingleRayCode of a tracing's job. single_ray.cpp defines one of these.
template <Instructions Set, std::size_t Index>
const void* single_rays_on_engine(const kernels::Tracing& tracing);

constexpr Instructions for_single_rays(Instructions set) {
  return set == Instructions::avx512 ? Instructions::avx2 : set;
}

}  // namespace raytrace::cpu
