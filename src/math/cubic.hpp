#pragma once

#include "math/number.hpp"

namespace raytrace {

/// Horner's rule for c0 + c1 u + c2 u^2 + c3 u^3 and its first two derivatives.
template <class N>
struct Horner {
  N value, slope, bend;

  RT_INLINE Horner(const N& c0, const N& c1, const N& c2, const N& c3, const N& u) {
    const N b2 = c3 * u + c2;
    const N b1 = b2 * u + c1;
    const N d2 = c3 * u + b2;
    value = b1 * u + c0;
    slope = d2 * u + b1;
    bend = ScalarOf<N>(2) * (c3 * u + d2);
  }
};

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

/// A cubic's extrema, in order, clamped to [from, to]. It is monotonic between these four points.
template <class T>
struct Extrema {
  T first, second;

  RT_INLINE Extrema(const Cubic<T>& f, T from, T to) : first(to), second(to) {
    const T discriminant = f.c2 * f.c2 - 3 * f.c3 * f.c1;
    if (!(discriminant > 0)) return;
    const T sum = -(f.c2 + std::copysign(sqrt(discriminant), f.c2));  // no cancellation as c3 vanishes
    const T a = clamp(f.c1 / sum, from, to);
    const T b = f.c3 == 0 ? to : clamp(sum / (3 * f.c3), from, to);
    first = min(a, b);
    second = max(a, b);
  }
};

/// The zero of a cubic that is monotonic and changes sign between low and high: Newton, else bisection.
template <class T>
RT_INLINE T root_between(const Cubic<T>& f, T low, T high) {
  constexpr int most_iterations = 60;        // enough for bisection alone to use up a double's digits
  constexpr T last_digits = 4 * epsilon<T>;  // of a u near 1
  assert(!(high < low));
  const T at_low = f(low);
  T u = low + (high - low) * (at_low / (at_low - f(high)));
  for (int i = 0; i < most_iterations; ++i) {
    const Horner<T> here(f.c0, f.c1, f.c2, f.c3, u);
    if (here.value == 0) break;
    if ((here.value > 0) == (at_low > 0)) {
      low = u;
    } else {
      high = u;
    }
    const T newton = u - here.value / here.slope;
    if (abs(newton - u) <= last_digits) return clamp(newton, low, high);
    u = newton > low && newton < high ? newton : (low + high) / 2;
    if (high - low <= last_digits) break;
  }
  return u;
}

/// Calls visit(u) at each u from 0 to 1 where a cubic changes sign, in order.
template <class T, class Visit>
RT_INLINE void for_each_root(const Cubic<T>& f, Visit visit) {
  const Extrema<T> extrema(f, 0, 1);
  T low = 0;
  for (int part = 0; part < 3; ++part) {
    const T high = part == 0 ? extrema.first : part == 1 ? extrema.second : 1;
    if ((f(low) < 0) != (f(high) < 0)) visit(root_between(f, low, high));
    low = high;
  }
}

/// The rest of first_closing, which few steps need and a score of places ask for.
template <class T>
static RT_RARE T first_closing_of_dip(Cubic<T> gap, T slack, T from, T to) {
  const Extrema<T> extrema(gap, from, to);
  T low = from;
  RT_ROLLED
  for (int part = 0; part < 3; ++part) {
    const T high = part == 0 ? extrema.first : part == 1 ? extrema.second : to;
    const T before = gap(low);
    const T after = gap(high);
    if (after < -slack && after < before) return before <= 0 ? low : root_between(gap, low, high);
    low = high;
  }
  return huge<T>;
}

/// The first u in [from, to], within [0, 1], at which a gap closes on its way below -slack; else `huge`.
/// A dip between the ends counts, and a gap that starts at or below 0 counts only if it is closing.
template <class T>
RT_INLINE T first_closing(const Cubic<T>& gap, T slack, T from = 0, T to = 1) {
  assert(slack >= 0 && from >= 0 && to <= 1);
  if (gap.c0 + min(gap.c1, T(0)) + min(gap.c2, T(0)) + min(gap.c3, T(0)) >= -slack) return huge<T>;
  return first_closing_of_dip(gap, slack, from, to);
}

}  // namespace raytrace
