#include "invert/roughness.hpp"

#include <cmath>
#include <initializer_list>
#include <vector>

namespace raytrace::invert {

SparseMatrix roughness_matrix(const survey::Inversion& inversion) {
  constexpr double weight_of_second_differences = 0.1;
  const double bend = std::sqrt(weight_of_second_differences);
  std::vector<Eigen::Triplet<double>> entries;
  int differences = 0;
  const auto add = [&](std::int64_t node, std::int64_t stride, std::initializer_list<double> stencil) {
    for (const double weight : stencil) {
      entries.emplace_back(differences, static_cast<int>(node), weight);
      node += stride;
    }
    ++differences;
  };
  const auto add_along = [&](std::int64_t node, std::int64_t stride, std::int64_t nodes_after) {
    if (nodes_after >= 1) add(node, stride, {-1, 1});
    if (nodes_after >= 2) add(node, stride, {bend, -2 * bend, bend});
  };
  std::int64_t node = 0;
  for (const model::NodeGrid& grid : inversion.grids) {
    for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
      for (std::int64_t iy = 0; iy < grid.across(); ++iy) {
        for (std::int64_t iz = 0; iz < grid.z.count; ++iz, ++node) {
          add_along(node, grid.across() * grid.z.count, grid.x.count - 1 - ix);
          add_along(node, grid.z.count, grid.across() - 1 - iy);
          add_along(node, 1, grid.z.count - 1 - iz);
        }
      }
    }
  }
  SparseMatrix difference(differences, node);
  difference.setFromTriplets(entries.begin(), entries.end());
  return difference.transpose() * difference;
}

}  // namespace raytrace::invert
