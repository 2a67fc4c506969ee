#pragma once

#include "physics/launch.hpp"

namespace raytrace::kernels {

inline constexpr double first_ray_spacing = 2;  ///< degrees; the multiples of 90 are among the first rays

/// Snell's law at a shot on an interface, whose rays are traced from the layer above but reported as they are
/// in its own (model/junction.hpp).
struct ShotRefraction {
  double ratio = 0;   ///< of the speeds, the shot's over the ray's; 0 if the ray is reported as it is
  double normal = 0;  ///< degrees, pointing up

  RT_INLINE static double refract(double angle, double normal, double ratio) {
    const double sine = ratio * std::sin((angle - normal) * radians_per_degree);
    return normal + std::asin(clamp(sine, -1.0, 1.0)) / radians_per_degree;
  }

  RT_INLINE double reported(double angle) const { return ratio == 0 ? angle : refract(angle, normal, ratio); }
  RT_INLINE double traced(double angle) const {
    return ratio == 0 ? angle : refract(angle, normal, 1 / ratio);
  }

  /// The root of the ray's solid angle per solid angle in the shot's own layer.
  RT_INLINE double spreading(double angle) const {
    if (ratio == 0) return 1;
    const double sine_squared = square(std::sin((angle - normal) * radians_per_degree));
    const double own = max(1 - ratio * ratio * sine_squared, 0.0);
    return sqrt(sqrt(own / max(1 - sine_squared, epsilon<double>))) / ratio;
  }
};

/// Rays of one shot and phase that differ by one ray parameter: the take-off angle in degrees or, for a head
/// wave, the seconds spent along the refractor.
struct Fan {
  physics::Launch<2> launch;
  int shot = 0;           ///< among those that are searched together
  double divergence = 0;  ///< about how far rays can part per unit of the parameter, with no focusing

  double low = 0;  ///< the take-off angles that are wanted
  double high = 0;
  double least = -huge<double>;  ///< the parameters that exist: past them a ray would start in other rock
  double most = huge<double>;
  ShotRefraction refraction = {};
  bool may_end_at_receiver = false;  ///< the phase's last event is one that a receiver on a boundary can take
  /// The formation whose top is the phase's refractor, if rays can graze that from a faster side above; or
  /// -1.
  int grazed_refractor = -1;
  /// Of the reflectors that the phase names, where kernels can reach them.
  const Vec<double, 2>* tips = nullptr;
  int tip_count = 0;

  RT_INLINE bool of_head_waves() const { return launch.is_head_wave(); }
  RT_INLINE bool goes_round() const { return high - low >= 360; }
  /// Turns Q into a length per unit of the parameter.
  RT_INLINE double Q_scale() const { return of_head_waves() ? 1 : radians_per_degree; }
  RT_INLINE double within(double parameter) const { return clamp(parameter, least, most); }

  RT_INLINE physics::Launch<2> at(double parameter) const {
    physics::Launch<2> ray = launch;
    (of_head_waves() ? ray.refractor_time : ray.angle) = parameter;
    return ray;
  }

  /// As a result holds it.
  RT_INLINE double angle_at(double parameter) const {
    return physics::principal_angle(refraction.reported(at(parameter).angle));
  }
};

/// The lengths that a search works to.
struct SearchLengths {
  float ray_spacing;  ///< how far a tube's rays may part
  float resolution;   ///< how closely tubes follow corners, curved boundaries and the edges of shadows
  double rounding;    ///< places this near each other are one
};

}  // namespace raytrace::kernels
