#pragma once

#include <memory>
#include <span>

#include "model/model.hpp"
#include "physics/phase.hpp"
#include "survey/survey.hpp"

namespace raytrace::products {

class EikonalMesh;

/// Least times over all paths inside a model, for the nodes of a table that no ray reaches. Paths stay
/// below the topography and, for S, out of fluids; they may creep along edges and interfaces.
class Eikonal {
 public:
  /// Samples the model, which must outlive this.
  Eikonal(const model::Model& model, physics::Wave wave);

  /// Replaces each NaN in `times` (x, z; depth fastest) whose node a path from the shot reaches. Positions
  /// are in the model's coordinates. Threads may share one Eikonal. Throws Interrupted.
  void fill(const survey::Station& shot, std::span<const double> x, std::span<const double> z,
            std::span<double> times) const;

 private:
  std::shared_ptr<const EikonalMesh> mesh_;
};

}  // namespace raytrace::products
