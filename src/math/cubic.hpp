#pragma once

#include "math/number.hpp"
#include "math/patch.hpp"

namespace raytrace {

/// c0 + c1 u + c2 u^2 + c3 u^3
template <class N>
struct Cubic {
  N c0, c1, c2, c3;

  /// The cubic that starts at `start`, has changed by `change` at u = 1, and has these slopes at 0 and 1.
  RT_INLINE static Cubic hermite(const N& start, const N& change, const N& first_slope, const N& last_slope) {
    const N early = change - first_slope;
    const N late = last_slope - change;
    return {start, first_slope, early + early - late, late - early};
  }

  RT_INLINE N operator()(const N& u) const { return ((c3 * u + c2) * u + c1) * u + c0; }
  RT_INLINE N slope(const N& u) const { return Horner<N>(c0, c1, c2, c3, u).slope; }

  /// How far the cubic lies above a level, or below it: positive on the allowed side.
  RT_INLINE Cubic above(const N& level) const { return {c0 - level, c1, c2, c3}; }
  RT_INLINE Cubic below(const N& level) const { return {level - c0, -c1, -c2, -c3}; }
};

/// Where a cubic turns, in order, clamped to [from, to]. It is monotonic between these four points.
template <class T>
struct Turns {
  T first, second;

  RT_INLINE Turns(const Cubic<T>& f, T from, T to) : first(to), second(to) {
    const T discriminant = f.c2 * f.c2 - 3 * f.c3 * f.c1;
    if (!(discriminant > 0)) return;
    const T q = -(f.c2 + std::copysign(sqrt(discriminant), f.c2));  // no cancellation as c3 vanishes
    const T a = clamp(f.c1 / q, from, to);
    const T b = f.c3 == 0 ? to : clamp(q / (3 * f.c3), from, to);
    first = min(a, b);
    second = max(a, b);
  }
};

/// The zero of a cubic that is monotonic and changes sign between low and high: Newton, else bisection.
template <class T>
RT_INLINE T root_between(const Cubic<T>& f, T low, T high) {
  const T at_low = f(low);
  T u = low + (high - low) * (at_low / (at_low - f(high)));
  for (int i = 0; i < 60; ++i) {
    const Horner<T> here(f.c0, f.c1, f.c2, f.c3, u);
    if (here.value == 0) break;
    if ((here.value > 0) == (at_low > 0)) {
      low = u;
    } else {
      high = u;
    }
    const T newton = u - here.value / here.slope;
    if (abs(newton - u) <= 4 * epsilon<T>) return clamp(newton, low, high);
    u = newton > low && newton < high ? newton : (low + high) / 2;
    if (high - low <= 4 * epsilon<T>) break;
  }
  return u;
}

/// The first u in [from, to], within [0, 1], at which a gap closes on its way below -slack; else `huge`.
/// A dip between the ends counts, and a gap that starts at or below 0 counts only if it is closing.
template <class T>
RT_INLINE T first_closing(const Cubic<T>& gap, T slack, T from = 0, T to = 1) {
  if (gap.c0 + min(gap.c1, T(0)) + min(gap.c2, T(0)) + min(gap.c3, T(0)) >= -slack) return huge<T>;
  const Turns<T> turns(gap, from, to);
  T low = from;
  for (int part = 0; part < 3; ++part) {
    const T high = part == 0 ? turns.first : part == 1 ? turns.second : to;
    const T before = gap(low);
    const T after = gap(high);
    if (after < -slack && after < before) return before <= 0 ? low : root_between(gap, low, high);
    low = high;
  }
  return huge<T>;
}

}  // namespace raytrace
