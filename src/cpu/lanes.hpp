#pragma once

#include <cstring>
#include <type_traits>

#include "cpu/registers.hpp"
#include "math/number.hpp"
#include "math/patch.hpp"

/// The number type of a packet of rays (see math/number.hpp).
namespace raytrace::cpu {
namespace {

template <class T>
struct LaneMask {
  Truth<T> low, high;

  friend RT_INLINE LaneMask operator&&(const LaneMask& a, const LaneMask& b) {
    return {a.low & b.low, a.high & b.high};
  }
  friend RT_INLINE LaneMask operator||(const LaneMask& a, const LaneMask& b) {
    return {a.low | b.low, a.high | b.high};
  }
  friend RT_INLINE LaneMask operator!(const LaneMask& a) { return {~a.low, ~a.high}; }
  friend RT_INLINE bool any(const LaneMask& a) { return bits_of<T>(a.low | a.high) != 0; }
  friend RT_INLINE bool all(const LaneMask& a) {
    return bits_of<T>(a.low & a.high) == (1U << register_lanes<T>)-1;
  }

  template <class Visit>
  friend RT_INLINE void for_each_lane(const LaneMask& mask, Visit visit) {
    for (unsigned bits = bits_of<T>(mask.low) | bits_of<T>(mask.high) << register_lanes<T>; bits != 0;
         bits &= bits - 1) {
      visit(__builtin_ctz(bits));
    }
  }
};

/// Two registers: RK4 is one long chain of dependent operations, and each fills the other's waits.
template <class T>
struct Lanes {
  using Mask = LaneMask<T>;
  static constexpr int count = 2 * register_lanes<T>;

  Register<T> low, high;

  Lanes() = default;
  RT_INLINE Lanes(T value) : low(value - Register<T>{}), high(low) {}  // NOLINT(google-explicit-constructor)
  RT_INLINE Lanes(Register<T> first, Register<T> second) : low(first), high(second) {}

  friend RT_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
    return {a.low + b.low, a.high + b.high};
  }
  friend RT_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
    return {a.low - b.low, a.high - b.high};
  }
  friend RT_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
    return {a.low * b.low, a.high * b.high};
  }
  friend RT_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
    return {a.low / b.low, a.high / b.high};
  }
  friend RT_INLINE Lanes operator-(const Lanes& a) { return {-a.low, -a.high}; }
  friend RT_INLINE void operator+=(Lanes& a, const Lanes& b) { a = a + b; }
  friend RT_INLINE void operator-=(Lanes& a, const Lanes& b) { a = a - b; }

  friend RT_INLINE Mask operator<(const Lanes& a, const Lanes& b) { return {a.low < b.low, a.high < b.high}; }
  friend RT_INLINE Mask operator<=(const Lanes& a, const Lanes& b) {
    return {a.low <= b.low, a.high <= b.high};
  }
  friend RT_INLINE Mask operator>(const Lanes& a, const Lanes& b) { return b < a; }
  friend RT_INLINE Mask operator>=(const Lanes& a, const Lanes& b) { return b <= a; }

  friend RT_INLINE Lanes select(const Mask& mask, const Lanes& a, const Lanes& b) {
    return {mask.low < 0 ? a.low : b.low, mask.high < 0 ? a.high : b.high};
  }
  friend RT_INLINE Lanes min(const Lanes& a, const Lanes& b) {
    return {lesser(a.low, b.low), lesser(a.high, b.high)};
  }
  friend RT_INLINE Lanes max(const Lanes& a, const Lanes& b) {
    return {greater(a.low, b.low), greater(a.high, b.high)};
  }
  friend RT_INLINE Lanes sqrt(const Lanes& a) { return {square_root(a.low), square_root(a.high)}; }
  friend RT_INLINE Lanes abs(const Lanes& a) {
    const auto magnitude = ~(Truth<T>)(-Register<T>{});
    return {(Register<T>)((Truth<T>)a.low & magnitude), (Register<T>)((Truth<T>)a.high & magnitude)};
  }

  friend RT_INLINE T lane(const Lanes& a, int index) { return reinterpret_cast<const T*>(&a)[index]; }

  friend RT_INLINE Indices<count> whole_numbers(const Lanes& a) {
    using Whole = typename VectorOf<int, register_lanes<T> * sizeof(int)>::Type;
    const Whole halves[] = {__builtin_convertvector(a.low, Whole), __builtin_convertvector(a.high, Whole)};
    Indices<count> indices;
    std::memcpy(indices.values, halves, sizeof halves);
    asm("" : "+m"(indices));  // loads are cheaper than the extractions that the compiler would pick
    return indices;
  }

  /// Loading whole patches and transposing them is several times faster than gathering.
  template <class Address>
  friend RT_INLINE void load_lanes(Patch<Lanes>& patch, Address address) {
    load_half(patch, &Lanes::low, address, 0);
    load_half(patch, &Lanes::high, address, register_lanes<T>);
  }

 private:
  template <class Address>
  RT_INLINE static void load_half(Patch<Lanes>& patch, Register<T> Lanes::*half, Address address,
                                  int first_lane) {
    constexpr int size = block_lanes<T>;
    const T* source[register_lanes<T>];
    RT_UNROLL
    for (int i = 0; i < register_lanes<T>; ++i) source[i] = address(first_lane + i)->c;
    RT_UNROLL
    for (int first = 0; first < 16; first += size) {
      Register<T> rows[size];
      RT_UNROLL
      for (int i = 0; i < size; ++i)
        rows[i] = load_blocks<T>([&](int block) { return source[block * size + i] + first; });
      transpose_blocks<T>(rows);
      RT_UNROLL
      for (int i = 0; i < size; ++i) patch.c[first + i].*half = rows[i];
    }
  }
};

}  // namespace
}  // namespace raytrace::cpu

template <class T>
struct raytrace::NumberTraits<raytrace::cpu::Lanes<T>> {
  using Scalar = T;
  using Mask = cpu::LaneMask<T>;
  static constexpr int lanes = cpu::Lanes<T>::count;
};
