#pragma once

#include "model/cubic.hpp"
#include "model/model.hpp"

/// The kinds of field that a model holds.
namespace raytrace::model {

Field constant_field(double value);
/// along(x) + gradient * (z - depth).
Field sloping_field(const Cubic& along, double gradient, double depth);
/// A cubic in z alone.
Field depth_field(const Cubic& down);
/// Linear in depth from `upper`(x) on `top` to `lower`(x) on `bottom`. All four are lines over one interval.
/// Where the two curves are within `rounding` throughout, it is `upper`.
Field wedge_field(const Cubic& top, const Cubic& bottom, const Cubic& upper, const Cubic& lower,
                  double rounding);
/// Takes over the coefficients that fit_spline made, on axes in the model's coordinates.
Field spline_field(Grid coefficients);
/// Shares the data.
Field scaled_field(Field field, double factor);

inline Sample<double> sample(const Field& field, double x, double z) {
  return physics::sample(field.view, x, z);
}

}  // namespace raytrace::model
