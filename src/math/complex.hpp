#pragma once

#include "math/number.hpp"

namespace raytrace {

/// Just enough of a complex number, for kernels: std::complex does not compile for a GPU.
template <class T>
struct Complex {
  T re, im;

  friend RT_INLINE Complex operator-(Complex a) { return {-a.re, -a.im}; }
  friend RT_INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend RT_INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend RT_INLINE Complex operator+(T a, Complex b) { return {a + b.re, b.im}; }
  friend RT_INLINE Complex operator-(T a, Complex b) { return {a - b.re, -b.im}; }
  friend RT_INLINE Complex operator*(T a, Complex b) { return {a * b.re, a * b.im}; }
  friend RT_INLINE Complex operator*(Complex a, T b) { return b * a; }
  friend RT_INLINE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend RT_INLINE Complex operator/(Complex a, Complex b) {
    return a * Complex{b.re, -b.im} * (T(1) / (b.re * b.re + b.im * b.im));
  }
};

template <class T>
RT_INLINE T modulus(Complex<T> a) {
  return sqrt(a.re * a.re + a.im * a.im);
}

/// The argument in degrees, in (-180, 180]. Adding 0 turns -0 into +0, so that zero has argument 0.
template <class T>
RT_INLINE T degrees_of(Complex<T> a) {
  const T degrees = std::atan2(a.im + T(0), a.re + T(0)) / T(radians_per_degree);
  return degrees <= T(-180) ? T(180) : degrees;
}

}  // namespace raytrace
