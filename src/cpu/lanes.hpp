#pragma once

#include "cpu/registers.hpp"
#include "math/number.hpp"
#include "math/patch.hpp"

/// The number type of the rays in one SIMD register (see math/number.hpp).
namespace raytrace::cpu {
namespace {

template <class T>
struct LaneMask {
  Truth<T> truth;

  friend RT_INLINE LaneMask operator&&(LaneMask a, LaneMask b) { return {a.truth & b.truth}; }
  friend RT_INLINE LaneMask operator||(LaneMask a, LaneMask b) { return {a.truth | b.truth}; }
  friend RT_INLINE LaneMask operator!(LaneMask a) { return {~a.truth}; }
  friend RT_INLINE bool any(LaneMask a) { return bits_of<T>(a.truth) != 0; }
  friend RT_INLINE bool all(LaneMask a) { return bits_of<T>(a.truth) == (1U << register_lanes<T>)-1; }

  template <class Visit>
  friend RT_INLINE void for_each_lane(LaneMask mask, Visit visit) {
    for (unsigned bits = bits_of<T>(mask.truth); bits != 0; bits &= bits - 1) visit(__builtin_ctz(bits));
  }
};

template <class T>
struct Lanes {
  using Mask = LaneMask<T>;
  static constexpr int count = register_lanes<T>;

  Register<T> values;

  Lanes() = default;
  RT_INLINE Lanes(T value) : values(value - Register<T>{}) {}
  RT_INLINE Lanes(Register<T> all) : values(all) {}

  friend RT_INLINE Lanes operator+(Lanes a, Lanes b) { return a.values + b.values; }
  friend RT_INLINE Lanes operator-(Lanes a, Lanes b) { return a.values - b.values; }
  friend RT_INLINE Lanes operator*(Lanes a, Lanes b) { return a.values * b.values; }
  friend RT_INLINE Lanes operator/(Lanes a, Lanes b) { return a.values / b.values; }
  friend RT_INLINE Lanes operator-(Lanes a) { return -a.values; }
  friend RT_INLINE void operator+=(Lanes& a, Lanes b) { a = a + b; }
  friend RT_INLINE void operator-=(Lanes& a, Lanes b) { a = a - b; }

  friend RT_INLINE Mask operator<(Lanes a, Lanes b) { return {a.values < b.values}; }
  friend RT_INLINE Mask operator<=(Lanes a, Lanes b) { return {a.values <= b.values}; }
  friend RT_INLINE Mask operator>(Lanes a, Lanes b) { return b < a; }
  friend RT_INLINE Mask operator>=(Lanes a, Lanes b) { return b <= a; }

  friend RT_INLINE Lanes select(Mask mask, Lanes a, Lanes b) { return mask.truth < 0 ? a.values : b.values; }
  friend RT_INLINE Lanes min(Lanes a, Lanes b) { return lesser(a.values, b.values); }
  friend RT_INLINE Lanes max(Lanes a, Lanes b) { return greater(a.values, b.values); }
  friend RT_INLINE Lanes sqrt(Lanes a) { return square_root(a.values); }
  friend RT_INLINE Lanes abs(Lanes a) {
    return (Register<T>)((Truth<T>)a.values & ~(Truth<T>)(-Register<T>{}));
  }

  friend RT_INLINE T lane(const Lanes& a, int index) { return reinterpret_cast<const T*>(&a)[index]; }

  friend RT_INLINE void store_whole(Lanes a, int (&whole)[count]) {
    using Whole = typename VectorOf<int, count * sizeof(int)>::Type;
    const Whole converted = __builtin_convertvector(a.values, Whole);
    __builtin_memcpy(whole, &converted, sizeof converted);
    asm("" : "+m"(whole));  // loads are cheaper than the extractions that the compiler would pick
  }

  /// 16 coefficients do not fit the registers. Unless told, the compiler copies them all to the stack.
  friend RT_INLINE void leave_in_memory(Patch<Lanes>& patch) { asm("" : "+m"(patch)); }

  /// Loading whole patches and transposing them is several times faster than gathering.
  template <class Address>
  friend RT_INLINE void load_lanes(Patch<Lanes>& patch, Address address) {
    constexpr int size = block_lanes<T>;
    const T* source[count];
    RT_UNROLL
    for (int i = 0; i < count; ++i) source[i] = address(i)->c;
    RT_UNROLL
    for (int first = 0; first < 16; first += size) {
      Register<T> rows[size];
      RT_UNROLL
      for (int i = 0; i < size; ++i) {
        rows[i] = load_blocks<T>([&](int block) { return source[block * size + i] + first; });
      }
      transpose_blocks<T>(rows);
      RT_UNROLL
      for (int i = 0; i < size; ++i) patch.c[first + i] = rows[i];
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
