#include "search/eikonal/slowness_profile.hpp"

#include <variant>

namespace raytrace::search {
namespace {

/// `offset` is from the cell's centre, in cells.
std::array<double, 4> bspline_weights(double offset) {
  const SplineBasis<double> basis(offset);
  return {-basis.left, 1 + basis.left - basis.middle, basis.middle - basis.right, basis.right};
}

}  // namespace

void SlownessProfile<3>::enter(int formation) {
  formation_ = formation;
  volume_ = &speed_.model().layers3d[formation].velocity(speed_.wave());
  const physics::Lattice<double, 3>& lattice = volume_->view.lattice;
  const Vec<double, 3> cell = physics::cell_at(lattice, point_);
  const Vec<double, 3> offset = point_ - physics::centre_of(lattice, cell);
  x_weights_ = bspline_weights(offset.x * lattice.per_spacing.x);
  y_weights_ = bspline_weights(offset.y * lattice.per_spacing.y);
  const Vec<int, 3> index = vec_cast<int>(cell);
  first_ = volume_->grid->index(index.x - 1, index.y - 1, -1);
  row_ = index.z;
  for (int k = 0; k < 4; ++k) held_[k] = coefficient(row_ + k);
}

double SlownessProfile<3>::coefficient(int row) const {
  const model::Grid& grid = *volume_->grid;
  const auto sum = [&](const auto& all) {
    double total = 0;
    for (int i = 0; i < 4; ++i) {
      const auto* plane = &all[first_ + i * grid.x_stride() + row];
      double along_y = 0;
      for (int j = 0; j < 4; ++j) along_y += y_weights_[j] * plane[j * grid.stride()];
      total += x_weights_[i] * along_y;
    }
    return total;
  };
  return volume_->view.scale * std::visit(sum, grid.values);
}

double SlownessProfile<3>::slowness(int formation, double z) {
  point_.z = z;
  if (formation != formation_) enter(formation);
  const physics::Lattice<double, 3>& lattice = volume_->view.lattice;
  const double cell = physics::cell_at(lattice, point_).z;
  if (const int row = static_cast<int>(cell); row != row_) {
    const int moved = row - row_;
    for (int k = 0; k < 4; ++k)
      held_[k] = moved > 0 && k + moved < 4 ? held_[k + moved] : coefficient(row + k);
    row_ = row;
  }
  const SplineBasis<double> basis((z - lattice.origin.z) * lattice.per_spacing.z - cell);
  return speed_.slowness_of(basis(held_[0], held_[1], held_[2], held_[3]).value);
}

}  // namespace raytrace::search
