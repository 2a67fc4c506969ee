#pragma once

#include "math/sample.hpp"

namespace raytrace {

/// A number and its change along one variation. Any formula that is written for numbers then gives its own
/// derivative, which is how paraxial rays come from the ray equations and from Snell's law.
template <class N>
struct Dual {
  N value, change;

  Dual() = default;
  RT_INLINE Dual(const N& at, const N& by) : value(at), change(by) {}
  RT_INLINE Dual(ScalarOf<N> constant) : value(constant), change(0) {}

  friend RT_INLINE Dual operator-(const Dual& a) { return {-a.value, -a.change}; }
  friend RT_INLINE Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.change + b.change};
  }
  friend RT_INLINE Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.change - b.change};
  }
  friend RT_INLINE Dual operator*(const Dual& a, const Dual& b) {
    return {a.value * b.value, a.change * b.value + a.value * b.change};
  }
  friend RT_INLINE Dual operator/(const Dual& a, const Dual& b) {
    const N quotient = a.value / b.value;
    return {quotient, (a.change - quotient * b.change) / b.value};
  }

  /// The change stays finite at 0, as for a wave that leaves an interface at a right angle.
  friend RT_INLINE Dual sqrt(const Dual& a) {
    const N root = sqrt(a.value);
    return {root, a.change / max(root + root, N(1 / ScalarOf<N>{huge<ScalarOf<N>>}))};
  }

  friend RT_INLINE Dual abs(const Dual& a) { return a.value < 0 ? -a : a; }
  friend RT_INLINE Dual max(const Dual& a, const Dual& b) {
    return {max(a.value, b.value), select(a.value > b.value, a.change, b.change)};
  }
  friend RT_INLINE auto operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  friend RT_INLINE auto operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  friend RT_INLINE auto operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }
};

template <class N>
struct NumberTraits<Dual<N>> : NumberTraits<N> {};

template <class N>
RT_INLINE N value_of(const Dual<N>& number) {
  return number.value;
}

template <std::floating_point T>
RT_INLINE T value_of(T number) {
  return number;
}

template <class N, int D>
RT_INLINE auto value_of(const Vec<N, D>& vector) {
  return per_axis([](const N& part) RT_LAMBDA { return value_of(part); }, vector);
}

template <class N, int D>
RT_INLINE Vec<Dual<N>, D> varied(const Vec<N, D>& at, const Vec<N, D>& by) {
  return per_axis([](const N& value, const N& change) RT_LAMBDA { return Dual<N>(value, change); }, at, by);
}

/// A field as its point moves. The second derivatives are left unset.
template <class N, int D>
RT_INLINE Sample<Dual<N>, D> varied(const Sample<N, D>& at, const Vec<N, D>& moved_by) {
  return {{at.value, dot(at.gradient, moved_by)}, varied(at.gradient, at.hessian * moved_by), {}};
}

template <class N, int D>
RT_INLINE Vec<N, D> change_of(const Vec<Dual<N>, D>& vector) {
  return per_axis([](const Dual<N>& part) RT_LAMBDA { return part.change; }, vector);
}

}  // namespace raytrace
