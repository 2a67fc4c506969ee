#pragma once

#include "invert/linearisation.hpp"
#include "invert/preconditioner.hpp"

namespace raytrace::invert {

/// A step d from the change u so far minimises
///
///     (r - J d)' W (r - J d) + smoothing (u + d)' R (u + d) + damping (d' R d + 0.3 d' d).
struct Weights {
  double smoothing = 0;
  double damping = 0;

  double of_roughness() const { return smoothing + damping; }
  /// Roughness alone would leave free the broad changes that move deep rays.
  double of_length() const { return 0.3 * damping; }
};

/// Where a step starts.
struct StepStart {
  const Vector& gradient;         ///< J' W r
  const Vector& normal_diagonal;  ///< of J' W J
  const Vector& change;           ///< u
  Vector free;                    ///< 0 for an unknown that must stay as it is, else 1
};

/// A few directions among which to look for a step: a generalised Krylov subspace (Lampe, Reichel and Voss,
/// 2012). Each costs one pass over the Jacobian. After that, the step for any weights and the misfit that it
/// promises cost next to nothing, so the weights can be chosen by that misfit.
class StepSpace {
 public:
  /// It grows quickest for weights near `likely`.
  StepSpace(const survey::Misfit& misfit, const std::vector<model::NodeGrid>& grids,
            const SparseMatrix& roughness, const StepStart& start, const Weights& likely);

  int size() const { return size_; }
  /// Adds the direction that the step for these weights most lacks. False if there is none.
  bool grow(const Linearisation& linearisation, const Weights& weights);

  Vector step(const Weights& weights) const { return basis_.leftCols(size_) * coordinates(weights); }
  double length(const Weights& weights) const { return coordinates(weights).norm(); }
  /// The chi2 after the step, if the rays stayed where they are.
  double promised_chi2(const Weights& weights) const;
  /// How much the step lowers the sum that it minimises.
  double gain(const Weights& weights) const;

  static constexpr int most_directions = 120;

 private:
  Vector coordinates(const Weights& weights) const;
  Vector projected_pull(const Weights& weights) const;

  const SparseMatrix& roughness_;
  double chi2_, matched_;
  Vector gradient_;            ///< J' W r
  Vector roughness_gradient_;  ///< R u
  Vector free_;
  Preconditioner preconditioner_;

  int size_ = 0;
  Matrix basis_;                                   ///< V, orthonormal
  Matrix normal_basis_;                            ///< J' W J V
  Matrix projected_normal_, projected_roughness_;  ///< V' J' W J V and V' R V
  Vector projected_gradient_, projected_roughness_gradient_;
};

}  // namespace raytrace::invert
