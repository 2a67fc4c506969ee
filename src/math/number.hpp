#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#ifdef __CUDACC__
#define RT_INLINE __host__ __device__ __forceinline__
#define RT_UNROLL _Pragma("unroll")
#else
#define RT_INLINE inline __attribute__((always_inline))
#define RT_UNROLL _Pragma("GCC unroll 16")
#endif

/// The vocabulary in which the physics is written. A number type N is a float, a double or a packet of
/// them (cpu/lanes.hpp), which overloads these functions. A scalar is a packet of one lane.
namespace raytrace {

template <class N>
struct NumberTraits {
  using Scalar = N;
  using Mask = bool;
  static constexpr int lanes = 1;
};

template <class N>
using ScalarOf = typename NumberTraits<N>::Scalar;
template <class N>
using MaskOf = typename NumberTraits<N>::Mask;
template <class N>
inline constexpr int lanes_of = NumberTraits<N>::lanes;

template <class T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();
/// Larger than any length or time, yet finite, so that arithmetic on it makes no NaN.
template <class T>
inline constexpr T huge = T(1e30);
template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
inline constexpr double pi = 3.14159265358979323846;
inline constexpr double radians_per_degree = pi / 180;

using std::abs;
using std::sqrt;

template <class T>
concept Arithmetic = std::integral<T> || std::floating_point<T>;

template <Arithmetic T>
RT_INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

/// min and max return b when a is NaN, so clamp turns a NaN into a usable value.
template <Arithmetic T>
RT_INLINE T min(T a, T b) {
#ifdef __CUDA_ARCH__
  return ::min(a, b);
#else
  return a < b ? a : b;
#endif
}

template <Arithmetic T>
RT_INLINE T max(T a, T b) {
#ifdef __CUDA_ARCH__
  return ::max(a, b);
#else
  return a > b ? a : b;
#endif
}

template <class N>
RT_INLINE N clamp(const N& value, const N& low, const N& high) {
  return min(max(value, low), high);
}

template <class N>
RT_INLINE N square(const N& value) {
  return value * value;
}

/// The nearest whole number, for magnitudes under 2^22. Two additions beat the rounding instruction on
/// a GPU, and baseline x86-64 has none.
template <class N>
RT_INLINE N nearest_whole(const N& value) {
  using T = ScalarOf<N>;
  constexpr T shift = T(1.5) / epsilon<T>;
  return (value + shift) - shift;
}

RT_INLINE bool any(bool mask) { return mask; }
RT_INLINE bool all(bool mask) { return mask; }

template <Arithmetic T>
RT_INLINE T lane(T value, int /*index*/) {
  return value;
}

template <class Visit>
RT_INLINE void for_each_lane(bool mask, Visit visit) {
  if (mask) visit(0);
}

}  // namespace raytrace
