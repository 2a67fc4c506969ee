#pragma once

#include "products/eikonal/solver.hpp"

namespace raytrace::products {

/// All that comes from refining each shot's fans: tables, arrivals, and what is made from arrivals.
run::Stage shot_stage(const run::Run& run, const Solver& solver, kernels::Backend& host);

}  // namespace raytrace::products
