#pragma once

#include <cstdint>

#include "math/complex.hpp"
#include "math/vec.hpp"
#include "physics/status.hpp"

namespace raytrace::kernels {

/// A ray of a fan is kept as such points: at the same even times for all rays, and at both ends of each leg.
struct alignas(16) RayPoint {
  float t;
  Vec<float, 2> position;
  Vec<float, 2> slowness;      ///< the gradient of t, square to the wavefront
  Vec<float, 2> ray_slowness;  ///< along the ray: the reciprocal of its velocity
  float curvature;             ///< toward the ray's normal
  float Q, dQ_ds;              ///< the tube's width across the ray, per radian, and its change along the ray
  float out_of_plane;          ///< the width the other way
  float coefficient;           ///< the modulus of the interfaces' coefficients so far
  float boundary_slope;        ///< of what ended the leg
  std::uint32_t history;
  std::uint16_t formation;
  std::int16_t kmah;
  physics::Status status;  ///< `running` but for the ray's last point
  bool ends_leg;
  std::uint8_t events_left;        ///< of the phase: 0, 1, or `unfinished`
  std::uint8_t coefficient_signs;  ///< see signs_of; the shot's strength's are above those of the interfaces

  static constexpr int unfinished = 2;  ///< nothing arrives along this leg

  RT_INLINE bool ends_ray() const { return status != physics::Status::running; }
};

inline constexpr unsigned sign_bits = 4;

/// The signs of a coefficient's two parts, in `sign_bits`. They change where its modulus has a corner: at a
/// zero, and at a critical angle.
RT_INLINE unsigned signs_of(const Complex<double>& coefficient) {
  const auto bits = [](double part) { return part > 0 ? 1U : part < 0 ? 2U : 0U; };
  return 4 * bits(coefficient.re) + bits(coefficient.im);
}

RT_INLINE float distance(const RayPoint& a, const RayPoint& b) { return norm(a.position - b.position); }

/// A stretch of wavefront between two neighbouring rays.
struct Wavefront {
  Vec<float, 2> position_a, slowness_a, position_b, slowness_b;
};

/// The curvature of a ray toward its normal, from how fast its slowness turns. The slowness stands for the
/// ray's direction here, which only shapes a first guess.
template <class T>
RT_INLINE double curvature_of(const Vec<T, 2>& slowness, const Vec<T, 2>& slowness_rate) {
  return cross(vec_cast<double>(slowness_rate), vec_cast<double>(slowness)) / norm(slowness);
}

/// A place in the ray-centred coordinates of a ray that is continued, from one of its points, as a parabola.
struct RayCentred {
  double s, n;   ///< along the ray, and along its normal
  double Q;      ///< abreast of the place
  double delay;  ///< the time to get abreast of it

  /// `offset` leads from the ray's point to the place.
  RT_INLINE RayCentred(const Vec<double, 2>& offset, const Vec<double, 2>& ray_slowness, double curvature,
                       double Q_at_point, double dQ_ds) {
    const double slowness = norm(ray_slowness);
    s = dot(offset, ray_slowness) / slowness;
    n = cross(offset, ray_slowness) / slowness - curvature * s * s / 2;
    Q = Q_at_point + dQ_ds * s;
    delay = s * slowness;
  }

  RT_INLINE RayCentred(const RayPoint& point, const Vec<double, 2>& place)
      : RayCentred(place - vec_cast<double>(point.position), vec_cast<double>(point.ray_slowness),
                   point.curvature, point.Q, point.dQ_ds) {}
};

}  // namespace raytrace::kernels
