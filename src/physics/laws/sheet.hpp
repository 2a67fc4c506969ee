#pragma once

#include "math/vec.hpp"
#include "physics/laws/christoffel.hpp"

namespace raytrace::physics {

/// An ellipse about the symmetry axis that touches a sheet: the squared speeds along and across the axis.
template <class N>
struct Ellipse {
  N along, across;
};

/// The slownesses that one wave can have at one point of transversely isotropic rock.
template <class N, int D>
struct Sheet {
  using Vector = Vec<N, D>;

  N vp;  ///< along the axis; vs for SH
  Thomsen<N> shape;
  Vector axis;

  /// The sheet whose every number is f of this one's.
  template <class Function>
  RT_INLINE auto map(Function f) const {
    return Sheet<decltype(f(vp)), D>{
        f(vp), {f(shape.shear), f(shape.epsilon), f(shape.delta), f(shape.sign)}, per_axis(f, axis)};
  }

  /// Of the wave itself; 0 for S in a fluid, where the acoustic approximation's second sheet is an artefact.
  RT_INLINE N axial_speed() const { return select(shape.sign > N(0), vp, N(vp * sqrt(shape.shear))); }

  RT_INLINE Christoffel<N> at(const Vector& slowness) const {
    const N along = square(dot(slowness, axis));
    return {shape, along, squared_norm(slowness) - along};
  }

  /// 1 for a slowness on the sheet, and the squared phase speed for a unit vector.
  RT_INLINE N level(const Vector& slowness) const { return vp * vp * at(slowness).value; }

  /// The group velocity: half the gradient of the level.
  RT_INLINE Vector velocity(const Vector& slowness) const {
    const Christoffel<N> g = at(slowness);
    return (vp * vp) * (g.by_across * slowness + ((g.by_along - g.by_across) * dot(slowness, axis)) * axis);
  }

  /// The rest is for a convex sheet, which has one ray in each direction.
  ///
  /// The ellipse that touches the sheet where its ray runs along a path. The secant method finds that place
  /// as the fixed point of u, the squared sine of the phase angle. What is left of the error is squared in a
  /// time.
  RT_INLINE Ellipse<N> ellipse_toward(const Vector& path) const {
    using T = ScalarOf<N>;
    constexpr int rounds = sizeof(T) == sizeof(float) ? 5 : 10;
    constexpr T longest_step = T(0.15);  // keeps to the root where the sheet is nearly flat
    const N whole = max(squared_norm(path), N(1 / T{huge<T>}));
    const N along = saturate(N(square(dot(path, axis)) / whole)), across = N(1) - along;
    N u = across, last_u = 0, last_miss = 0;
    Ellipse<N> found;
    RT_ROLLED
    for (int round = 0; round <= rounds; ++round) {
      const Christoffel<N> g(shape, N(1) - u, u);
      found = {vp * vp * g.by_along, vp * vp * g.by_across};
      const N part = across * square(g.by_along), miss = part / (part + along * square(g.by_across)) - u;
      const N fall = last_miss - miss;
      const N step =
          round == 0 ? T(0.5) * miss : select(abs(fall) > N(0), N(miss * (u - last_u) / fall), N(0));
      last_u = u;
      last_miss = miss;
      u = saturate(N(u + clamp(step, N(-longest_step), N(T{longest_step}))));
    }
    return found;
  }

  /// Along a straight path, in rock that has an ellipse for its sheet.
  RT_INLINE N time_along(const Vector& path, const Ellipse<N>& ellipse) const {
    const N along = square(dot(path, axis));
    return sqrt(along / ellipse.along + max(N(squared_norm(path) - along), N(0)) / ellipse.across);
  }

  RT_INLINE N time_along(const Vector& path) const { return time_along(path, ellipse_toward(path)); }

  /// Of the wave whose ray runs along a path.
  RT_INLINE Vector slowness_toward(const Vector& path) const {
    const Ellipse<N> ellipse = ellipse_toward(path);
    const Vector along = dot(path, axis) * axis;
    return (along / ellipse.along + (path - along) / ellipse.across) / time_along(path, ellipse);
  }
};

template <class To, class From, int D>
RT_INLINE Sheet<To, D> sheet_cast(const Sheet<From, D>& sheet) {
  return sheet.map([](const From& number) RT_LAMBDA { return static_cast<To>(number); });
}

}  // namespace raytrace::physics
