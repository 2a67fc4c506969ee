#pragma once

#include "physics/launch.hpp"

namespace raytrace::kernels {

inline constexpr double first_ray_spacing = 2;  ///< degrees; the multiples of 90 are among the first rays

/// The rays of one shot and phase that differ by one ray parameter: the take-off angle in degrees or, for a
/// head wave, the seconds spent along the refractor.
struct Fan {
  physics::Launch<2> launch;
  int shot = 0;           ///< within the batch
  double divergence = 0;  ///< about how far rays can part per unit of the parameter, with no focusing

  double low = 0;  ///< the range of take-off angles
  double high = 0;
  bool over_shot = false;  ///< it starts above the interface that the shot is on

  RT_INLINE bool of_head_waves() const { return launch.is_head_wave(); }
  RT_INLINE bool goes_round() const { return high - low >= 360; }
  /// Turns Q into a length per unit of the parameter.
  RT_INLINE double Q_scale() const { return of_head_waves() ? 1 : radians_per_degree; }

  RT_INLINE physics::Launch<2> at(double parameter) const {
    physics::Launch<2> ray = launch;
    if (of_head_waves()) {
      ray.refractor_time = max(parameter, 0.0);
    } else {
      ray.angle = parameter;
    }
    return ray;
  }
};

/// The lengths that a search works to.
struct SearchLengths {
  float ray_spacing;  ///< how far a tube's rays may part
  float resolution;   ///< how closely tubes follow corners, curved boundaries and the edges of shadows
  double rounding;    ///< places this near each other are one
};

}  // namespace raytrace::kernels
