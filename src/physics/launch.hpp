#pragma once

#include "math/vec.hpp"

namespace raytrace::physics {

/// How a ray starts and when it is to stop, in the model's coordinates.
template <int D>
struct Launch {
  Vec<double, D> position = {};
  double angle = 0;       ///< of the slowness, in degrees from straight down
  double azimuth = 90;    ///< degrees from +y toward +x; a 2-D model is the plane of azimuth 90
  double start_time = 0;  ///< later than 0 for a ray that starts on a wavefront
  double stop_time = 0;
  double refractor_time = -1;  ///< that a head wave runs along its refractor; negative for other rays
  int layer = 0;
  int phase = 0;
  /// These two are for a shot on an interface, which can take its phase's first event where it stands.
  int events_taken = 0;
  int refractor_heading = 0;    ///< in x, +1 or -1, of a head wave that starts on its refractor
  bool leaves_grazing = false;  ///< a head wave: into the faster side above, not into the slower

  RT_INLINE bool is_head_wave() const { return refractor_time >= 0; }
};

/// (sine, cosine). Exact at multiples of 90 degrees, so that a ray along an edge stays on it.
RT_INLINE Vec<double, 2> direction_of(double degrees) {
  using Direction = Vec<double, 2>;
  const double quarters = std::rint(degrees / 90);
  const double rest = (degrees - 90 * quarters) * radians_per_degree;
  const double sine = std::sin(rest);
  const double cosine = std::cos(rest);
  const int quarter = static_cast<int>(quarters - 4 * std::floor(quarters / 4));
  // 0 - a, unlike -a, makes no negative zero.
  const Direction turned = quarter % 2 == 0 ? Direction(sine, cosine) : Direction(cosine, 0 - sine);
  return quarter < 2 ? turned : Direction(0 - turned.x, 0 - turned.z);
}

template <int D>
RT_INLINE Vec<double, D> direction_of(const Launch<D>& launch) {
  const Vec<double, 2> in_plane = direction_of(launch.angle);
  if constexpr (D == 2) {
    return in_plane;
  } else {
    const auto [east, north] = direction_of(launch.azimuth);
    return {in_plane.x * east, in_plane.x * north, in_plane.z};
  }
}

/// The same direction, in (-180, 180].
RT_INLINE double principal_angle(double degrees) {
  constexpr double straight_up = 1e-6;  // degrees: what a search leaves of 180 must not turn into -180
  return min(degrees - 360 * std::ceil((degrees - 180 - straight_up) / 360), 180.0);
}

/// Degrees from straight down, in (-180, 180].
RT_INLINE double angle_of(const Vec<double, 2>& direction) {
  return principal_angle(std::atan2(direction.x, direction.z) / radians_per_degree);
}

/// The same in space, in [0, 180].
RT_INLINE double angle_of(const Vec<double, 3>& direction) {
  return std::atan2(norm(on_map(direction)), direction.z) / radians_per_degree;
}

/// Radians: more than a search leaves of a ray that is truly vertical, level or due north.
inline constexpr double aiming_noise = 1e-6;

/// Degrees from +y toward +x, in [0, 360). It is 90 straight down or up.
RT_INLINE double azimuth_of(const Vec<double, 3>& direction) {
  if (norm(on_map(direction)) <= aiming_noise * abs(direction.z)) return 90;
  const double degrees = std::atan2(direction.x, direction.y) / radians_per_degree;
  return degrees * radians_per_degree < -aiming_noise ? degrees + 360 : max(degrees, 0.0);
}

/// Points a launch along a direction, to the last digit.
RT_INLINE void point_along(const Vec<double, 3>& direction, Launch<3>& launch) {
  launch.angle = angle_of(direction);
  launch.azimuth = std::atan2(direction.x, direction.y) / radians_per_degree;
}

/// The same launch in the other dimension, or in its own. The plane is that of y = 0.
template <int To, int From>
RT_INLINE Launch<To> launch_in(const Launch<From>& of) {
  return {from_space<To>(in_space(of.position)),
          of.angle,
          of.azimuth,
          of.start_time,
          of.stop_time,
          of.refractor_time,
          of.layer,
          of.phase,
          of.events_taken,
          of.refractor_heading,
          of.leaves_grazing};
}

}  // namespace raytrace::physics
