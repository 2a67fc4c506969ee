#pragma once

#include <cstdint>

#include "kernels/backend.hpp"

/// trace_packets.cpp is built once for each of these instruction sets. Each returns the steps taken.
namespace raytrace::cpu {

std::int64_t trace_baseline(const kernels::Tracing& tracing, int count);
std::int64_t trace_avx2(const kernels::Tracing& tracing, int count);
std::int64_t trace_avx512(const kernels::Tracing& tracing, int count);

}  // namespace raytrace::cpu
