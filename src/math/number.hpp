#pragma once

#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#define RT_INLINE __host__ __device__ __forceinline__
#define RT_OUTLINE RT_INLINE
#define RT_RARE __host__ __device__ __noinline__
#define RT_LAMBDA
#define RT_UNROLL _Pragma("unroll")
#define RT_ROLLED _Pragma("unroll 1")
#elif defined(RAYTRACE_INLINE_LESS)  // several times quicker to compile: for sanitizers, and for a fallback
#define RT_INLINE inline
#define RT_OUTLINE
#define RT_RARE
#define RT_LAMBDA
#define RT_UNROLL
#define RT_ROLLED
#else
#define RT_INLINE inline __attribute__((always_inline))
// Large functions are compiled once for a CPU. On a GPU a call would push the ray out of its registers.
#define RT_OUTLINE __attribute__((noinline, flatten))
#define RT_RARE RT_OUTLINE  // too large to inline even there
#define RT_LAMBDA __attribute__((always_inline))
#define RT_UNROLL _Pragma("GCC unroll 16")
#define RT_ROLLED _Pragma("GCC unroll 1")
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
template <class N>
inline constexpr bool is_packet = NumberTraits<N>::lanes > 1;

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

template <class T>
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

/// 1 / sqrt(value). A GPU has one instruction for that of a float, good to two roundings.
template <class N>
RT_INLINE N reciprocal_root(const N& value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<N, float>) return rsqrtf(value);
#endif
  return N(1) / sqrt(value);
}

/// The nearest whole number, for magnitudes under 2^22. Two additions beat the rounding instruction on
/// a GPU, and baseline x86-64 has none.
template <class N>
RT_INLINE N nearest_whole(const N& value) {
  using T = ScalarOf<N>;
  constexpr T shift = T(1.5) / epsilon<T>;
  return (value + shift) - shift;
}

/// Clamps to [0, 1]. A GPU does this to a float as part of the operation before.
template <class N>
RT_INLINE N saturate(const N& value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<N, float>) return __saturatef(value);
#endif
  return clamp(value, N(0), N(1));
}

/// `a && b` with no branch between them.
template <class Mask>
RT_INLINE Mask both(const Mask& a, const Mask& b) {
  if constexpr (std::is_same_v<Mask, bool>) {
    return (static_cast<int>(a) & static_cast<int>(b)) != 0;
  } else {
    return a && b;
  }
}

template <class N>
RT_INLINE MaskOf<N> all_lanes() {
  return N(0) <= N(0);
}

RT_INLINE bool any(bool mask) { return mask; }
RT_INLINE bool all(bool mask) { return mask; }

template <Arithmetic T>
RT_INLINE T lane(T value, int /*index*/) {
  return value;
}

/// As many consecutive values as a number has lanes.
template <class N>
RT_INLINE N load_number(const ScalarOf<N>* first) {
  if constexpr (is_packet<N>) {
    N number;
    __builtin_memcpy(&number, first, sizeof number);
    return number;
  } else {
    return *first;
  }
}

template <class N>
RT_INLINE void store_number(const N& number, ScalarOf<N>* first) {
  if constexpr (is_packet<N>) {
    __builtin_memcpy(first, &number, sizeof number);
  } else {
    *first = number;
  }
}

/// Each lane's value as an int.
template <Arithmetic T>
RT_INLINE void store_whole(T value, int (&whole)[1]) {
  whole[0] = static_cast<int>(value);
}

/// A struct that holds only numbers of type N is an array of them, so one lane of it is the same struct of
/// scalars. These two copy that lane in and out.
template <class N, class Packed, class Plain>
RT_INLINE void set_lane(Packed& packed, int index, const Plain& plain) {
  using T = ScalarOf<N>;
  if constexpr (!is_packet<N>) {
    packed = plain;
  } else if constexpr (!std::is_empty_v<Plain>) {
    static_assert(sizeof(Packed) == sizeof(Plain) * lanes_of<N>);
    RT_UNROLL
    for (std::size_t i = 0; i < sizeof(Plain) / sizeof(T); ++i) {
      reinterpret_cast<T*>(&packed)[i * lanes_of<N> + index] = reinterpret_cast<const T*>(&plain)[i];
    }
  }
}

template <class N, class Packed, class Plain>
RT_INLINE void get_lane(const Packed& packed, int index, Plain& plain) {
  using T = ScalarOf<N>;
  if constexpr (!std::is_empty_v<Plain>) {
    static_assert(sizeof(Packed) == sizeof(Plain) * lanes_of<N>);
    RT_UNROLL
    for (std::size_t i = 0; i < sizeof(Plain) / sizeof(T); ++i) {
      reinterpret_cast<T*>(&plain)[i] = reinterpret_cast<const T*>(&packed)[i * lanes_of<N> + index];
    }
  }
}

template <class Visit>
RT_INLINE void for_each_lane(bool mask, Visit visit) {
  if (mask) visit(0);
}

}  // namespace raytrace
