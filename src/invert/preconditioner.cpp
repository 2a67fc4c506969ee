#include "invert/preconditioner.hpp"

#include <algorithm>
#include <array>

namespace raytrace::invert {
namespace {

/// A core factors a volume of the first many nodes in half a second. Coarse levels tie each node to more
/// neighbours, so they go down to the second.
constexpr int most_nodes_to_factor = 5000, most_coarse_nodes = 1000;

using Counts = std::array<int, 3>;  ///< of a grid's nodes along x, y and z

int size_of(const Counts& counts) { return counts[0] * counts[1] * counts[2]; }

bool has_volume_over(const std::vector<Counts>& grids, int nodes) {
  return std::ranges::any_of(grids, [&](const Counts& grid) { return grid[1] > 1 && size_of(grid) > nodes; });
}

/// Halves the grids, and returns the trilinear interpolation from their new nodes to their old.
SparseMatrix coarsen(std::vector<Counts>& grids) {
  constexpr int corners = 8;  // along an axis, an even node has the same coarse node on both sides
  std::vector<Eigen::Triplet<double>> entries;
  int fine = 0, coarse = 0;
  for (Counts& grid : grids) {
    const Counts half = {grid[0] / 2 + 1, grid[1] / 2 + 1, grid[2] / 2 + 1};
    for (int node = 0; node < size_of(grid); ++node, ++fine) {
      const Counts index = {node / grid[2] / grid[1], node / grid[2] % grid[1], node % grid[2]};
      for (int corner = 0; corner < corners; ++corner) {
        const auto beside = [&](int axis) { return (index[axis] + (corner >> axis & 1)) / 2; };
        entries.emplace_back(fine, coarse + (beside(0) * half[1] + beside(1)) * half[2] + beside(2),
                             1.0 / corners);
      }
    }
    coarse += size_of(half);
    grid = half;
  }
  SparseMatrix interpolation(fine, coarse);
  interpolation.setFromTriplets(entries.begin(), entries.end());
  return interpolation;
}

}  // namespace

Preconditioner::Preconditioner(SparseMatrix matrix, const std::vector<model::NodeGrid>& grids) {
  std::vector<Counts> counts;
  for (const model::NodeGrid& grid : grids)
    counts.push_back(
        {static_cast<int>(grid.x.count), static_cast<int>(grid.across()), static_cast<int>(grid.z.count)});
  while (has_volume_over(counts, levels_.empty() ? most_nodes_to_factor : most_coarse_nodes)) {
    Level& level = levels_.emplace_back();
    level.matrix.swap(matrix);
    level.interpolation = coarsen(counts);
    matrix = level.interpolation.transpose() * (level.matrix * level.interpolation);
  }
  coarsest_.compute(matrix);
}

/// A Gauss-Seidel sweep down the nodes, a correction from the coarser level, and a sweep back.
Vector Preconditioner::solve_on(std::size_t level, const Vector& right_side) const {
  if (level == levels_.size()) return coarsest_.solve(right_side);
  const auto& [matrix, interpolation] = levels_[level];
  Vector solution = matrix.triangularView<Eigen::Lower>().solve(right_side);
  solution +=
      interpolation * solve_on(level + 1, interpolation.transpose() * (right_side - matrix * solution));
  const Vector residual = right_side - matrix * solution;
  return solution + matrix.triangularView<Eigen::Upper>().solve(residual);
}

}  // namespace raytrace::invert
