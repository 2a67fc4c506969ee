#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace raytrace::kernels {

struct Receiver {
  Vec<double, 2> position;
  int uppermost, formation;  ///< it touches the formations from the one to the other, its own
  int index;                 ///< in the survey
  bool on_boundary;          ///< an interface or the surface
  /// Beside a corner, a ray that misses by less than the corner's distance may yet pass on its wrong side.
  float greatest_miss = huge<float>;

  RT_INLINE bool touches(int other) const { return other >= uppermost && other <= formation; }
};

/// Parameters of rays that pass a receiver on either side, at negative and positive n; equal if none are
/// known.
struct Bracket {
  double negative, positive;

  RT_INLINE bool exists() const { return negative != positive; }
  RT_INLINE double middle() const { return (negative + positive) / 2; }

  RT_INLINE bool can_be_halved() const {
    constexpr double last_digits = 4 * epsilon<double>;
    return abs(positive - negative) > last_digits * abs(positive);
  }

  RT_INLINE void narrow(double parameter, double n) {
    if ((parameter - negative) * (positive - parameter) > 0) (n < 0 ? negative : positive) = parameter;
  }
};

/// A guess at a ray that joins a shot to a receiver.
struct Candidate {
  double parameter, time;
  Receiver receiver;
  int fan;
  std::uint32_t history;  ///< the leg on which it passes the receiver
  Bracket bracket;
};

}  // namespace raytrace::kernels
