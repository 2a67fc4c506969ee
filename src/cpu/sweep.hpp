#pragma once

#include "cpu/engine.hpp"
#include "kernels/eikonal/sweep.hpp"

namespace raytrace::cpu {

/// Gives up early on a stop request. sweep.cpp is compiled once for each instruction set.
template <Instructions Set>
void sweep_with(const kernels::Sweep& sweep, const StopRequest& stop);

}  // namespace raytrace::cpu
