#include "invert/uniform_step.hpp"

#include <Eigen/Cholesky>

namespace raytrace::invert {

Vector uniform_step(const survey::Inversion& inversion, const Linearisation& linearisation,
                    const Vector& gradient) {
  const auto count = std::ssize(inversion.grids);
  SparseMatrix members(gradient.size(), count);
  std::int64_t node = 0;
  for (std::int64_t grid = 0; grid < count; ++grid) {
    members.startVec(grid);
    for (std::int64_t i = 0; i < inversion.grids[grid].size(); ++i) members.insertBack(node++, grid) = 1;
  }
  members.finalize();

  Matrix normal(count, count);
  for (std::int64_t grid = 0; grid < count; ++grid)
    normal.col(grid) = members.transpose() * linearisation.normal_times(members.col(grid));
  normal.diagonal().array() += 1;  // a formation that the picks hardly feel stays as it is
  return members * normal.ldlt().solve(members.transpose() * gradient);
}

}  // namespace raytrace::invert
