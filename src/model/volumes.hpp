#pragma once

#include "model/model.hpp"

/// The kinds of field that a 3-D model holds. Each needs the model's size.
namespace raytrace::model {

/// Takes over the coefficients that fit_spline made, on axes in the model's coordinates.
Volume spline_volume(Grid coefficients);
/// `value` is that at the model's origin.
Volume linear_volume(const Model& model, double value, const Vec<double, 3>& gradient = {0, 0, 0});
/// The same, with depth counted from a surface.
Volume volume_below(const Model& model, const Surface& datum, double value, const Vec<double, 3>& gradient);
/// Shares the data.
Volume scaled_volume(Volume volume, double factor);

}  // namespace raytrace::model
