#pragma once

#include <algorithm>
#include <limits>

namespace raytrace::model {

/// A closed interval; empty until it takes a value.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return low > high; }
  double length() const { return high - low; }
  double middle() const { return (low + high) / 2; }
  /// False for NaN.
  bool holds(double value) const { return value >= low && value <= high; }
  void take(double value) { take(Range{value, value}); }
  void take(const Range& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
  Range within(const Range& other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
};

}  // namespace raytrace::model
