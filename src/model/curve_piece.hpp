#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "physics/media/curve.hpp"

/// Exact work on a cubic over an interval.
namespace raytrace::model {

using CurvePiece = physics::CurvePiece<double>;

/// A closed interval; empty until it takes a value.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return low > high; }
  double length() const { return high - low; }
  double middle() const { return (low + high) / 2; }
  void take(double value) { take(Range{value, value}); }
  void take(const Range& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
  Range within(const Range& other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
};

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
