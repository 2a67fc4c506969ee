#pragma once

#include "math/number.hpp"
#include "math/patch.hpp"
#include "physics/equations.hpp"

namespace raytrace::physics {

/// A boundary where a ray meets it: unit tangent e = (ex, ez), normal (-ez, ex), and de/ds = curvature *
/// normal. An interface's tangent points to the right, so its normal points down.
template <class T>
struct Contact {
  T ex, ez, curvature;

  RT_INLINE static Contact on(const Horner<T>& depth) {
    const T ex = 1 / sqrt(1 + depth.slope * depth.slope);
    return {ex, depth.slope * ex, depth.bend * ex * ex * ex};
  }
  /// Its normal points to the right.
  RT_INLINE static Contact wall() { return {0, -1, 0}; }

  RT_INLINE T along(T x, T z) const { return x * ex + z * ez; }
  RT_INLINE T across(T x, T z) const { return z * ex - x * ez; }
};

/// Where the paraxial ray meets the boundary: how much further along it, how much later, and with how much
/// more tangential slowness. The waves that leave must match all three (phase matching).
template <class T>
struct Footprint {
  T distance, delay, slowness;
};

/// The paraxial ray's extra tangential slowness on the boundary that is not due to its p.
template <class T>
RT_INLINE T slowness_without_p(const Dynamic<T>& ray, const Sample<T>& v, const Contact<T>& contact,
                               const Footprint<T>& print) {
  const Dynamic<T> rate = ray.rate(v);
  const T gradient_across_ray = v.dx * ray.pz - v.dz * ray.px;
  return contact.along(rate.px, rate.pz) * print.delay -
         contact.along(ray.px, ray.pz) * gradient_across_ray * ray.q +
         contact.across(ray.px, ray.pz) * contact.curvature * print.distance;
}

/// The signed cosine of the ray's angle from the normal. It stops short of 0, where q would be infinite.
template <class T>
RT_INLINE T incidence_cosine(const Dynamic<T>& ray, const Sample<T>& v, const Contact<T>& contact) {
  const T cosine = v.value * contact.across(ray.px, ray.pz);
  return std::copysign(max(abs(cosine), T(1e-12)), cosine);
}

template <class T>
RT_INLINE Footprint<T> footprint_of(const Dynamic<T>& ray, const Sample<T>& v, const Contact<T>& contact) {
  const T cosine = incidence_cosine(ray, v, contact);
  const T distance = ray.q / cosine;
  Footprint<T> print = {distance, distance * contact.along(ray.px, ray.pz), 0};
  print.slowness = ray.p * cosine + slowness_without_p(ray, v, contact, print);
  return print;
}

/// Gives a ray that leaves a boundary the q and p that match a footprint.
template <class T>
RT_INLINE void match(Dynamic<T>& ray, const Sample<T>& v, const Contact<T>& contact,
                     const Footprint<T>& print) {
  const T cosine = incidence_cosine(ray, v, contact);
  ray.q = print.distance * cosine;
  ray.p = (print.slowness - slowness_without_p(ray, v, contact, print)) / cosine;
}

/// Snell's law: the tangential slowness is kept and the ray leaves toward `side` (+1 along the normal).
/// Returns false, with the ray unchanged, where no such wave exists. abs(p) v is kept too, so that the
/// drift at a ray's end still tells of all its legs.
template <class T, class State>
RT_INLINE bool refract(State& ray, const Contact<T>& contact, T before, T after, T side) {
  if (!(after > 0)) return false;
  const T along = contact.along(ray.px, ray.pz);
  const T across = contact.across(ray.px, ray.pz);
  const bool continuous = abs(before - after) <= 16 * epsilon<T> * before;
  const T gain = continuous ? 0 : (before - after) * (before + after) / (after * after);
  const T squared = across * across + (along * along + across * across) * gain;
  if (squared < 0) return false;
  const T leaving = side * sqrt(squared);
  ray.px = along * contact.ex - leaving * contact.ez;
  ray.pz = along * contact.ez + leaving * contact.ex;
  return true;
}

/// Snell's law for the ray and for its paraxial ray, if it has one.
template <class T, class State>
RT_INLINE bool pass(State& ray, const Contact<T>& contact, const Sample<T>& before, const Sample<T>& after,
                    T side) {
  const State incident = ray;
  if (!refract(ray, contact, before.value, after.value, side)) return false;
  if constexpr (State::dynamic) match(ray, after, contact, footprint_of(incident, before, contact));
  return true;
}

}  // namespace raytrace::physics
