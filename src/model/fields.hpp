#pragma once

#include "model/curve_piece.hpp"
#include "model/model.hpp"

/// The kinds of field that a model holds.
namespace raytrace::model {

Field constant_field(double value);
/// along(x) + gradient * (z - depth).
Field sloping_field(const CurvePiece& along, double gradient, double depth);
/// A cubic in z alone.
Field depth_field(const CurvePiece& down);
/// Linear in depth from `upper`(x) on `top` to `lower`(x) on `bottom`. All four are lines over one interval.
/// Where the two curves are within `rounding` throughout, it is `upper`.
Field wedge_field(const CurvePiece& top, const CurvePiece& bottom, const CurvePiece& upper,
                  const CurvePiece& lower, double rounding);
/// The same between curves, which it follows as far as a linear gradient can. Where they are less than
/// `thinnest` apart, the gradient is what it would be at that thickness.
Field curved_wedge_field(const CurvePiece& top, const CurvePiece& bottom, const CurvePiece& upper,
                         const CurvePiece& lower, double thinnest, double rounding);
/// Takes over the coefficients that fit_spline made, on axes in the model's coordinates.
Field spline_field(Grid coefficients);
/// Shares the data.
Field scaled_field(Field field, double factor);

/// Whether it is one polynomial, of no higher degree. That of 0 is -1.
bool has_degree(const Field& field, int degree);

Sample<double, 2> sample(const Field& field, double x, double z);
/// The same value, for less work.
double value_at(const Field& field, double x, double z);

}  // namespace raytrace::model
