#pragma once

#include <Eigen/SparseCholesky>
#include <vector>

#include "invert/algebra.hpp"
#include "model/node_grid.hpp"

namespace raytrace::invert {

/// Solves with a positive definite matrix that ties each node of some grids to its neighbours.
///
/// Cholesky's factors solve exactly, but in a volume their cost grows faster than the square of its nodes. So
/// a large volume gets one V-cycle of multigrid, which takes off most of the error at every wavelength.
class Preconditioner {
 public:
  Preconditioner(SparseMatrix matrix, const std::vector<model::NodeGrid>& grids);

  Vector solve(const Vector& right_side) const { return solve_on(0, right_side); }

 private:
  struct Level {
    SparseMatrix matrix;
    SparseMatrix interpolation;  ///< from the next, which has every other node
  };

  Vector solve_on(std::size_t level, const Vector& right_side) const;

  std::vector<Level> levels_;  ///< all but the coarsest
  Eigen::SimplicialLDLT<SparseMatrix> coarsest_;
};

}  // namespace raytrace::invert
