#include "invert/step_space.hpp"

#include <Eigen/Cholesky>

namespace raytrace::invert {
namespace {

/// The step's matrix, with only the diagonal of J' W J.
SparseMatrix approximate_system(const SparseMatrix& roughness, const StepStart& start,
                                const Weights& weights) {
  // Roughness does not see a constant, so a formation that no ray enters would make the matrix singular.
  constexpr double ridge = 1e-8;
  const Vector& free = start.free;
  SparseMatrix system = free.asDiagonal() * (weights.of_roughness() * roughness) * free.asDiagonal();
  system.diagonal().array() += start.normal_diagonal.array() + weights.of_length() +
                               weights.of_roughness() * (1 - free.array() + ridge);
  return system;
}

}  // namespace

StepSpace::StepSpace(const survey::Misfit& misfit, const std::vector<model::NodeGrid>& grids,
                     const SparseMatrix& roughness, const StepStart& start, const Weights& likely)
    : roughness_(roughness),
      chi2_(misfit.chi2()),
      matched_(static_cast<double>(misfit.matched())),
      gradient_(start.gradient),
      roughness_gradient_(roughness * start.change),
      free_(start.free),
      preconditioner_(approximate_system(roughness, start, likely), grids),
      basis_(free_.size(), most_directions),
      normal_basis_(free_.size(), most_directions),
      projected_normal_(most_directions, most_directions),
      projected_roughness_(most_directions, most_directions),
      projected_gradient_(most_directions),
      projected_roughness_gradient_(most_directions) {}

bool StepSpace::grow(const Linearisation& linearisation, const Weights& weights) {
  if (size_ == most_directions) return false;
  const auto basis = basis_.leftCols(size_);
  const Vector known = coordinates(weights);
  const Vector so_far = basis * known;
  const Vector lacking = gradient_ - weights.smoothing * roughness_gradient_ -
                         normal_basis_.leftCols(size_) * known -
                         weights.of_roughness() * (roughness_ * so_far) - weights.of_length() * so_far;
  Vector direction = preconditioner_.solve(lacking.cwiseProduct(free_)).cwiseProduct(free_);
  const double length = direction.norm();
  for (int pass = 0; pass < 2; ++pass)  // twice is enough (Giraud and others, 2005)
    direction -= basis * (basis.transpose() * direction);
  constexpr double least_new_share = 1e-8;  // less is rounding
  if (!(direction.norm() > least_new_share * length)) return false;
  direction.normalize();

  const int last = size_++;
  basis_.col(last) = direction;
  normal_basis_.col(last) = linearisation.normal_times(direction);
  const auto border = [&](Matrix& projected, const Vector& product) {
    const Vector column = basis_.leftCols(size_).transpose() * product;
    projected.col(last).head(size_) = column;
    projected.row(last).head(size_) = column.transpose();
  };
  border(projected_normal_, normal_basis_.col(last));
  border(projected_roughness_, roughness_ * direction);
  projected_gradient_[last] = direction.dot(gradient_);
  projected_roughness_gradient_[last] = direction.dot(roughness_gradient_);
  return true;
}

Vector StepSpace::projected_pull(const Weights& weights) const {
  return projected_gradient_.head(size_) - weights.smoothing * projected_roughness_gradient_.head(size_);
}

Vector StepSpace::coordinates(const Weights& weights) const {
  if (size_ == 0) return {};
  const Matrix system = projected_normal_.topLeftCorner(size_, size_) +
                        weights.of_roughness() * projected_roughness_.topLeftCorner(size_, size_) +
                        weights.of_length() * Matrix::Identity(size_, size_);
  return system.ldlt().solve(projected_pull(weights));
}

double StepSpace::promised_chi2(const Weights& weights) const {
  const Vector y = coordinates(weights);
  const Vector bent = projected_normal_.topLeftCorner(size_, size_) * y;
  return chi2_ + y.dot(bent - 2 * projected_gradient_.head(size_)) / matched_;
}

double StepSpace::gain(const Weights& weights) const {
  return coordinates(weights).dot(projected_pull(weights));
}

}  // namespace raytrace::invert
