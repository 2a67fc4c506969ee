#pragma once

#include <vector>

#include "model/range.hpp"
#include "physics/media/curve.hpp"

/// Exact work on a cubic over an interval.
namespace raytrace::model {

using CurvePiece = physics::CurvePiece<double>;

inline double value_at(const CurvePiece& cubic, double x) { return physics::depth_at(cubic, x).value; }
inline double slope_at(const CurvePiece& cubic, double x) { return physics::depth_at(cubic, x).slope; }

struct HermiteEnd {
  double x, value, slope;
};

CurvePiece hermite(const HermiteEnd& left, const HermiteEnd& right);
/// The same polynomial over another interval.
CurvePiece over(const CurvePiece& cubic, double left, double right);
/// a - b, over a's interval.
CurvePiece difference(const CurvePiece& a, const CurvePiece& b);
CurvePiece derivative(const CurvePiece& cubic);

/// The ends and the turning points between them, rising: every extreme is at one of these.
std::vector<double> turning_points(const CurvePiece& cubic);
Range range_of(const CurvePiece& cubic);
/// Where the cubic passes through `level`, rising.
std::vector<double> crossings(const CurvePiece& cubic, double level);

}  // namespace raytrace::model
