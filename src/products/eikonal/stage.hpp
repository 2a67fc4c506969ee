#pragma once

#include "products/eikonal/solver.hpp"

namespace raytrace::products {

/// The tables and arrivals of `method: eikonal`, by shot.
run::Stage eikonal_stage(const run::Run& run, const Solver& solver);

/// The solver's work, in steps of a float32 ray that take as long.
double likely_solver_steps(const survey::Survey& survey, const result::Shard& shard);

}  // namespace raytrace::products
