#pragma once

#include <optional>

#include "model/rock_shapes.hpp"

namespace raytrace::model {

/// How one wave's speed depends on its direction.
struct Directionality {
  Range share = {1, 1};    ///< of its speed along the axis: phase speeds and rays' alike
  double sensitivity = 1;  ///< about the most that ln(speed) changes by, per unit of a Thomsen parameter
  std::optional<Vec<double, 3>> cusp_at;  ///< as in Scales
  Range cusp_rays;                        ///< their degrees from the axis
};

Directionality directionality_of(const Model& model, int layer, physics::Wave wave, const StopRequest& stop);

/// In degrees: the most that an anisotropic layer's axis leans, unless that varies; then a right angle.
double steepest_tilt(const Model& model, int layer);

/// Whether an interface or a reflector may run along the rays of a concave part of the SV sheet. Snell's law
/// then has two SV waves leave it on one side. Needs the model's `s_scales`.
bool may_split_sv(const Model& model);

}  // namespace raytrace::model
