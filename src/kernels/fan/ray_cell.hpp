#pragma once

#include "kernels/fan/ray_point.hpp"

namespace raytrace::kernels {

/// A ray cell: three points of a tube, two of them on one ray. A place in it is given by its corners'
/// weights.
struct RayCell {
  struct Weights {
    double a, b, c;
  };

  const RayPoint &a, &b, &c;  ///< a is on the tube's ray a, and b on its ray b
  bool c_on_a;

  /// Twice those of the triangles that a place makes with each side.
  RT_INLINE Weights areas(const Vec<double, 2>& place) const {
    const auto area = [&](const RayPoint& p, const RayPoint& q) {
      return cross(vec_cast<double>(p.position) - place, vec_cast<double>(q.position) - place);
    };
    return {area(b, c), area(c, a), area(a, b)};
  }

  /// False if the place is outside, or on a side.
  RT_INLINE bool holds(const Vec<double, 2>& place) const {
    const Weights w = areas(place);
    return min(min(w.a, w.b), w.c) > 0 || max(max(w.a, w.b), w.c) < 0;
  }

  RT_INLINE Weights weights(const Vec<double, 2>& place) const {
    const Weights w = areas(place);
    const double scale = 1 / (w.a + w.b + w.c);
    return {w.a * scale, w.b * scale, w.c * scale};
  }

  RT_INLINE static double mix(const Weights& w, double at_a, double at_b, double at_c) {
    return w.a * at_a + w.b * at_b + w.c * at_c;
  }

  RT_INLINE double mix(const Weights& w, float RayPoint::*value) const {
    return mix(w, a.*value, b.*value, c.*value);
  }

  RT_INLINE Vec<double, 2> slowness(const Weights& w) const {
    return per_axis([&](auto... corners) { return mix(w, corners...); }, a.slowness, b.slowness, c.slowness);
  }

  /// The cubic Bezier triangle through t^2 and its gradient 2 t p at the corners. Unlike t, t^2 is smooth at
  /// the shot, and it is a quadratic wherever the velocity is constant; the middle ordinate keeps that exact.
  RT_INLINE double time(const Weights& w) const {
    const auto corner = [](const RayPoint& at) { return square<double>(at.t); };
    const auto toward = [&](const RayPoint& at, const RayPoint& other) {
      const Vec<double, 2> side = vec_cast<double>(other.position) - vec_cast<double>(at.position);
      return corner(at) + 2.0 / 3 * at.t * dot(vec_cast<double>(at.slowness), side);
    };
    const double ab = toward(a, b), ac = toward(a, c), ba = toward(b, a);
    const double bc = toward(b, c), ca = toward(c, a), cb = toward(c, b);
    const double middle = (ab + ac + ba + bc + ca + cb) / 4 - (corner(a) + corner(b) + corner(c)) / 6;
    const double squared = w.a * w.a * (w.a * corner(a) + 3 * (w.b * ab + w.c * ac)) +
                           w.b * w.b * (w.b * corner(b) + 3 * (w.a * ba + w.c * bc)) +
                           w.c * w.c * (w.c * corner(c) + 3 * (w.a * ca + w.b * cb)) +
                           6 * w.a * w.b * w.c * middle;
    return sqrt(max(squared, 0.0));
  }

  /// How far across the tube a place lies, from 0 on ray a to 1 on ray b, by its distances from the two.
  RT_INLINE double share_across(const Weights& w, const Vec<double, 2>& place) const {
    const double from_a = RayCentred(c_on_a && w.c > w.a ? c : a, place).n;
    const double from_b = RayCentred(!c_on_a && w.c > w.b ? c : b, place).n;
    return clamp(from_a / (from_a - from_b), 0.0, 1.0);
  }

  /// That of a corner on the same side of any caustic, where Q has the same sign.
  RT_INLINE int kmah(double Q) const { return (a.Q * Q > 0 ? a : b.Q * Q > 0 ? b : c).kmah; }
};

}  // namespace raytrace::kernels
