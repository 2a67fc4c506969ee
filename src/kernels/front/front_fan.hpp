#pragma once

#include "physics/caustics.hpp"
#include "physics/launch.hpp"
#include "physics/media/layered3d/route.hpp"

namespace raytrace::kernels {

/// The take-off directions that a survey wants, in degrees.
struct TakeOffRange {
  double low_angle = 0, high_angle = 180;
  double low_azimuth = 0, high_azimuth = 360;

  RT_INLINE bool is_whole() const {
    return low_angle <= 0 && high_angle >= 180 && high_azimuth - low_azimuth >= 360;
  }

  /// The radians by which a direction lies outside, or a little less. A negative angle leans the other way.
  RT_INLINE double outside_by(const Vec<double, 3>& direction) const {
    if (is_whole()) return 0;
    const auto past = [](double degrees, double low, double high) {
      const double from_middle = degrees - (low + high) / 2;
      const double outside = abs(from_middle - 360 * std::rint(from_middle / 360)) - (high - low) / 2;
      return max(outside, 0.0) * radians_per_degree;
    };
    const auto leaning = [&](double angle, double azimuth) {
      const double aside =
          std::sin(min(past(azimuth, low_azimuth, high_azimuth), pi / 2)) * norm(on_map(direction));
      return max(past(angle, low_angle, high_angle), aside);
    };
    const double angle = physics::angle_of(direction), azimuth = physics::azimuth_of(direction);
    return min(leaning(angle, azimuth), leaning(-angle, azimuth + 180));
  }
};

/// The rays of one shot and phase that start in one layer. A shot on an interface has a second fan for the
/// layer above, whose rays are reported as they would be in the shot's own (model/junction.hpp).
struct FrontFan {
  physics::Launch<3> launch;
  int shot = 0;  ///< among those that are searched together
  TakeOffRange wanted;
  bool may_end_at_receiver = false;  ///< the phase's last event is one that a receiver on a boundary can take
  physics::Wave own_wave = physics::Wave::p, ray_wave = physics::Wave::p;
  physics::Elastic own = {}, above = {};  ///< the rock at the shot; the second is set for such a second fan
  Vec<double, 3> normal = {};

  RT_INLINE bool starts_above() const { return above.density > 0; }

  RT_INLINE physics::Launch<3> along(const Vec<double, 3>& take_off) const {
    physics::Launch<3> ray = launch;
    physics::point_along(take_off, ray);
    return ray;
  }

  /// Past the critical angle, or beside anisotropic rock, a ray is reported as it is.
  RT_INLINE Vec<double, 3> reported(const Vec<double, 3>& take_off) const {
    const double cosine_squared = own_cosine_squared(take_off);
    if (!(cosine_squared > 0)) return take_off;
    return speed_ratio() * (take_off - dot(take_off, normal) * normal) - sqrt(cosine_squared) * normal;
  }

  /// The root of a ray's solid angle per solid angle in the shot's own layer.
  RT_INLINE double spreading_factor(const Vec<double, 3>& take_off) const {
    const double cosine_squared = own_cosine_squared(take_off);
    if (!(cosine_squared > 0)) return 1;
    return sqrt(sqrt(cosine_squared / max(square(dot(take_off, normal)), epsilon<double>))) / speed_ratio();
  }

  /// Gives a ray at the shot its wave, and returns the KMAH index that it starts with. SH moves the ground
  /// along +y on a ray toward +x, whether that goes up or down.
  template <class Tracer, class Ray>
  RT_INLINE double radiate(const Tracer& tracer, Ray& ray) const {
    physics::Paraxial<double>& state = ray.motion.state;
    const Vec<double, 3> direction = normalised(state.slowness);
    if (own_wave == physics::Wave::sh)
      state.polarisation =
          (direction.z < -physics::aiming_noise ? -1.0 : 1.0) * cross(direction, state.polarisation);
    transmit(state, ray.route.displacement);
    if constexpr (Tracer::Law::isotropic) return 0;
    return -physics::opposed_directions(tracer.rate_of(ray), state);
  }

 private:
  /// What the shot sends along a ray in the layer above. By reciprocity, which weighs each end by density *
  /// velocity^2, that is the coefficient of the wave coming back. It is scaled to the impedance of the shot's
  /// layer.
  RT_INLINE void transmit(physics::Paraxial<double>& ray, physics::Displacement& displacement) const {
    if (!starts_above()) return;
    const double weight = own.density * square(speed_ratio()) / above.density *
                          sqrt(above.impedance(ray_wave) / own.impedance(own_wave));
    const auto back =
        physics::Coefficients::of(above, own, norm(cross(ray.slowness, normal)), ray_wave, own_wave, false);
    const Vec<double, 3> direction = normalised(ray.slowness);
    displacement.scatter({weight * back.in_plane, weight * back.sh},
                         physics::PlaneOfIncidence(normal, ray.slowness, ray.polarisation), own_wave,
                         ray_wave, direction, direction, ray.polarisation);
  }

  RT_INLINE double speed_ratio() const { return own.speed(own_wave) / above.speed(ray_wave); }

  RT_INLINE double own_cosine_squared(const Vec<double, 3>& take_off) const {
    const bool refracts = starts_above() && !own.anisotropic && !above.anisotropic;
    return refracts ? 1 - square(speed_ratio()) * squared_norm(cross(take_off, normal)) : 0;
  }
};

/// Whether a ray of a shot on an interface has gone straight through it. The shot's other fan has that wave.
template <class Route, class T>
RT_INLINE bool crosses_at_shot(const Route& route, T time) {
  return time == 0 && route.leg_start() == physics::LegStart::transmission;
}

}  // namespace raytrace::kernels
