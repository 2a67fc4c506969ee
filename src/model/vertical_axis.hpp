#pragma once

#include <optional>

#include "model/model.hpp"

namespace raytrace::model {

/// (vs / vp)^2, if the model is all that physics::VerticalAxis can trace: one block with no interface and no
/// tilt, whose vp, epsilon and delta are linear or on one lattice that is not too large for patches.
std::optional<double> shear_about_vertical_axis(const Model& model);

}  // namespace raytrace::model
