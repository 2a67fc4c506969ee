#pragma once

#include "math/number.hpp"

namespace raytrace {

/// One value for each axis of a space of dimension D. z is depth, and is always last. A vector is made
/// from all its components or none, so code that was written for one dimension fails to compile in another.
template <class N, int D>
struct Vec;

template <class N>
struct Vec<N, 2> {
  N x, z;

  Vec() = default;
  RT_INLINE constexpr Vec(const N& along_x, const N& along_z) : x(along_x), z(along_z) {}

  RT_INLINE N& operator[](int axis) { return axis == 0 ? x : z; }
  RT_INLINE const N& operator[](int axis) const { return axis == 0 ? x : z; }
};

template <class N>
struct Vec<N, 3> {
  N x, y, z;

  Vec() = default;
  RT_INLINE constexpr Vec(const N& along_x, const N& along_y, const N& along_z)
      : x(along_x), y(along_y), z(along_z) {}

  RT_INLINE N& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  RT_INLINE const N& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

/// The vector of f(a.x, b.x, ...), ..., f(a.z, b.z, ...).
template <class Function, int D, class... N>
RT_INLINE auto per_axis(Function f, const Vec<N, D>&... v) {
  using Result = Vec<decltype(f(v.x...)), D>;
  if constexpr (D == 2) {
    return Result{f(v.x...), f(v.z...)};
  } else {
    return Result{f(v.x...), f(v.y...), f(v.z...)};
  }
}

template <class N, int D>
RT_INLINE Vec<N, D> operator+(const Vec<N, D>& a, const Vec<N, D>& b) {
  return per_axis([](const N& u, const N& v) RT_LAMBDA { return u + v; }, a, b);
}

template <class N, int D>
RT_INLINE Vec<N, D> operator-(const Vec<N, D>& a, const Vec<N, D>& b) {
  return per_axis([](const N& u, const N& v) RT_LAMBDA { return u - v; }, a, b);
}

template <class N, int D>
RT_INLINE Vec<N, D> operator*(const std::type_identity_t<N>& factor, const Vec<N, D>& a) {
  return per_axis([&](const N& u) RT_LAMBDA { return factor * u; }, a);
}

template <class N, int D>
RT_INLINE Vec<N, D> operator/(const Vec<N, D>& a, const std::type_identity_t<N>& divisor) {
  return per_axis([&](const N& u) RT_LAMBDA { return u / divisor; }, a);
}

template <class N, int D>
RT_INLINE N dot(const Vec<N, D>& a, const Vec<N, D>& b) {
  if constexpr (D == 2) {
    return a.x * b.x + a.z * b.z;
  } else {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
}

/// In the plane: how far `a` reaches along (b.z, -b.x), which for a ray's direction b is the ray's normal.
template <class N>
RT_INLINE N cross(const Vec<N, 2>& a, const Vec<N, 2>& b) {
  return a.x * b.z - a.z * b.x;
}

template <class N>
RT_INLINE Vec<N, 3> cross(const Vec<N, 3>& a, const Vec<N, 3>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Two unit vectors that make a right-handed frame with a third, with no branch and no pole (Duff and others,
/// 2017).
template <class N>
struct Transverse {
  Vec<N, 3> first, second;

  RT_INLINE explicit Transverse(const Vec<N, 3>& unit) {
    const N sign = select(unit.z < N(0), N(-1), N(1));
    const N a = N(-1) / (sign + unit.z), b = unit.x * unit.y * a;
    first = {N(1) + sign * unit.x * unit.x * a, sign * b, -sign * unit.x};
    second = {b, sign + unit.y * unit.y * a, -unit.y};
  }
};

/// The x and y of a vector in space, as a point of a map.
template <class N>
RT_INLINE Vec<N, 2> on_map(const Vec<N, 3>& a) {
  return {a.x, a.y};
}

/// A vector of dimension D from one in space, and back. The plane is that of y = 0.
template <int D, class N>
RT_INLINE Vec<N, D> from_space(const Vec<N, 3>& a) {
  if constexpr (D == 2) {
    return {a.x, a.z};
  } else {
    return a;
  }
}

template <class N, int D>
RT_INLINE Vec<N, 3> in_space(const Vec<N, D>& a) {
  if constexpr (D == 2) {
    return {a.x, N(0), a.z};
  } else {
    return a;
  }
}

template <class N, int D>
RT_INLINE N squared_norm(const Vec<N, D>& a) {
  return dot(a, a);
}

template <class N, int D>
RT_INLINE N norm(const Vec<N, D>& a) {
  return sqrt(dot(a, a));
}

template <class N, int D>
RT_INLINE Vec<N, D> normalised(const Vec<N, D>& a) {
  return (ScalarOf<N>(1) / norm(a)) * a;
}

/// a / abs(a)^2: a ray's slowness from its velocity, or the other way round.
template <class N, int D>
RT_INLINE Vec<N, D> reciprocal(const Vec<N, D>& a) {
  return a / squared_norm(a);
}

template <class N, int D>
RT_INLINE N sum_of(const Vec<N, D>& a) {
  if constexpr (D == 2) {
    return a.x + a.z;
  } else {
    return a.x + a.y + a.z;
  }
}

/// The sum of the components' sizes: a bound on the norm that needs no root.
template <class N, int D>
RT_INLINE N taxicab_norm(const Vec<N, D>& a) {
  return sum_of(per_axis([](const N& u) RT_LAMBDA { return abs(u); }, a));
}

/// Whether a test holds on every axis, lane by lane.
template <class Mask, int D>
RT_INLINE Mask on_all_axes(const Vec<Mask, D>& holds) {
  if constexpr (D == 2) {
    return both(holds.x, holds.z);
  } else {
    return both(both(holds.x, holds.y), holds.z);
  }
}

template <class To, class From, int D>
RT_INLINE Vec<To, D> vec_cast(const Vec<From, D>& a) {
  return per_axis([](const From& u) RT_LAMBDA { return static_cast<To>(u); }, a);
}

template <class N, int D>
requires is_packet<N> RT_INLINE Vec<N, D> select(const MaskOf<N>& lanes, const Vec<N, D>& if_true,
                                                 const Vec<N, D>& if_false) {
  return per_axis([&](const N& u, const N& v) RT_LAMBDA { return select(lanes, u, v); }, if_true, if_false);
}

template <class N, int D>
RT_INLINE Vec<ScalarOf<N>, D> lane(const Vec<N, D>& a, int index) {
  return per_axis([&](const N& u) RT_LAMBDA { return lane(u, index); }, a);
}

}  // namespace raytrace
