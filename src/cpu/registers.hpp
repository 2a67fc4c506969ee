#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __SSE2__
// GCC 12 takes the undefined operands of its own AVX-512 intrinsics for mistakes.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#include "math/number.hpp"

/// All that depends on the instruction set: the compiler's vector types do the arithmetic.
/// The anonymous namespace keeps each instruction set's copy from the linker.
namespace raytrace::cpu {
namespace {

#if defined(__AVX512F__)
constexpr int register_bytes = 64;
#elif defined(__AVX2__)
constexpr int register_bytes = 32;
#else
constexpr int register_bytes = 16;
#endif

template <class T, int Bytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using): `using` drops the size
};

template <class T>
using Register = typename VectorOf<T, register_bytes>::Type;
/// What a comparison gives: all bits set in the lanes where it holds.
template <class T>
using Truth = decltype(Register<T>{} < Register<T>{});

template <class T>
constexpr int register_lanes = register_bytes / sizeof(T);
/// Shuffles are cheap only within blocks of 16 bytes. With AVX-512 any is, and doubles take fewer loads
/// in 32.
template <class T>
constexpr int block_bytes = register_bytes == 64 ? 4 * sizeof(T) : 16;
template <class T>
constexpr int block_lanes = block_bytes<T> / sizeof(T);

/// One bit a lane.
template <class T>
RT_INLINE unsigned bits_of(Truth<T> truth) {
  constexpr bool single = std::is_same_v<T, float>;
#if defined(__AVX512F__)
  return single ? _mm512_movepi32_mask((__m512i)truth) : _mm512_movepi64_mask((__m512i)truth);
#elif defined(__AVX2__)
  return single ? _mm256_movemask_ps((__m256)truth) : _mm256_movemask_pd((__m256d)truth);
#elif defined(__SSE2__)
  return single ? _mm_movemask_ps((__m128)truth) : _mm_movemask_pd((__m128d)truth);
#else
  unsigned bits = 0;
  for (int i = 0; i < (single ? 4 : 2); ++i) bits |= (truth[i] & 1U) << i;
  return bits;
#endif
}

// x86's own minimum and maximum: GCC does not always see them in a comparison.
#if defined(__AVX512F__)
#define RT_X86(operation, type) _mm512_##operation##_##type
#elif defined(__AVX2__)
#define RT_X86(operation, type) _mm256_##operation##_##type
#else
#define RT_X86(operation, type) _mm_##operation##_##type
#endif

#ifdef __SSE2__
RT_INLINE Register<float> lesser(Register<float> a, Register<float> b) { return RT_X86(min, ps)(a, b); }
RT_INLINE Register<double> lesser(Register<double> a, Register<double> b) { return RT_X86(min, pd)(a, b); }
RT_INLINE Register<float> greater(Register<float> a, Register<float> b) { return RT_X86(max, ps)(a, b); }
RT_INLINE Register<double> greater(Register<double> a, Register<double> b) { return RT_X86(max, pd)(a, b); }
RT_INLINE Register<float> square_root(Register<float> a) { return RT_X86(sqrt, ps)(a); }
RT_INLINE Register<double> square_root(Register<double> a) { return RT_X86(sqrt, pd)(a); }
#else
template <class Vector>
RT_INLINE Vector lesser(Vector a, Vector b) {
  return a < b ? a : b;
}
template <class Vector>
RT_INLINE Vector greater(Vector a, Vector b) {
  return a > b ? a : b;
}
template <class Vector>
RT_INLINE Vector square_root(Vector a) {
  for (unsigned i = 0; i < sizeof a / sizeof a[0]; ++i) a[i] = std::sqrt(a[i]);
  return a;
}
#endif
#undef RT_X86

/// A register whose k-th block is at `address(k)`.
template <class T, class Address>
RT_INLINE Register<T> load_blocks(Address address) {
  const auto block = [&](int k) {
    typename VectorOf<float, block_bytes<T>>::Type loaded;
    std::memcpy(&loaded, address(k), sizeof loaded);
    return loaded;
  };
#if defined(__AVX512F__)
  if constexpr (block_bytes<T> == 32) {
    return (Register<T>)_mm512_insertf32x8(_mm512_castps256_ps512(block(0)), block(1), 1);
  } else {
    const __m512 two = _mm512_insertf32x4(_mm512_zextps128_ps512(block(0)), block(1), 1);
    return (Register<T>)_mm512_insertf32x4(_mm512_insertf32x4(two, block(2), 2), block(3), 3);
  }
#elif defined(__AVX2__)
  return (Register<T>)_mm256_set_m128(block(1), block(0));
#else
  return (Register<T>)block(0);
#endif
}

/// In each block, the lanes of a and b by turns: from the first half of the block, or else the second.
template <class T, int Half, int... Lane>
RT_INLINE Register<T> interleave(Register<T> a, Register<T> b,
                                 std::integer_sequence<int, Lane...> /*lanes*/) {
  constexpr int block = block_lanes<T>;
  constexpr auto source = [](int lane) {
    return lane / block * block + Half * block / 2 + lane % block / 2 + lane % 2 * register_lanes<T>;
  };
#ifdef __clang__
  return __builtin_shufflevector(a, b, source(Lane)...);
#else
  return __builtin_shuffle(a, b, Truth<T>{source(Lane)...});
#endif
}

/// Transposes the square that each block of these registers makes.
template <class T>
RT_INLINE void transpose_blocks(Register<T> (&rows)[block_lanes<T>]) {
  constexpr int size = block_lanes<T>;
  constexpr auto lanes = std::make_integer_sequence<int, register_lanes<T>>();
  RT_UNROLL
  for (int round = 1; round < size; round *= 2) {
    Register<T> mixed[size];
    RT_UNROLL
    for (int i = 0; i < size / 2; ++i) {
      mixed[2 * i] = interleave<T, 0>(rows[i], rows[i + size / 2], lanes);
      mixed[2 * i + 1] = interleave<T, 1>(rows[i], rows[i + size / 2], lanes);
    }
    RT_UNROLL
    for (int i = 0; i < size; ++i) rows[i] = mixed[i];
  }
}

}  // namespace
}  // namespace raytrace::cpu
