#pragma once

#include "kernels/front/front_point.hpp"
#include "physics/media/layered3d/layers.hpp"

/// Starting a new ray between two others.
namespace raytrace::kernels {

/// A place on the chord between two points of one leg, with the time and the direction that the wave has
/// there. The square of the time is taken to be the Hermite cubic along the chord, and its gradient to be
/// linear across it. That is exact for a point source in constant rock.
struct ChordPoint {
  Vec<double, 3> position, direction;
  double time;

  RT_INLINE ChordPoint(const FrontPoint& a, const FrontPoint& b, double share) {
    const Vec<double, 3> chord = b.position - a.position;
    const Vec<double, 3> at_a = 2.0 * a.t * vec_cast<double>(a.slowness),
                         at_b = 2.0 * b.t * vec_cast<double>(b.slowness);
    const auto squared = Cubic<double>::hermite(
        square<double>(a.t), square<double>(b.t) - square<double>(a.t), dot(at_a, chord), dot(at_b, chord));
    position = a.position + share * chord;
    time = sqrt(max(squared(share), 0.0));
    Vec<double, 3> gradient = at_a + share * (at_b - at_a);
    // On a chord that is short beside the ray, the cubic's slope is mostly the rounding of the times.
    constexpr double short_chord = 1e-3;
    if (squared_norm(chord) * squared_norm(a.slowness) > square(short_chord * time))
      gradient = gradient + ((squared.slope(share) - dot(gradient, chord)) / squared_norm(chord)) * chord;
    direction = normalised(time > 0 ? gradient
                                    : vec_cast<double>(a.slowness) +
                                          share * vec_cast<double>(b.slowness - a.slowness));
  }

  /// A chord may cut through a curved top. This moves the point back, up or down, along with its time.
  RT_INLINE void move_to_depth(double depth, double slowness) {
    time = max(time + (depth - position.z) * direction.z * slowness, 0.0);
    position.z = depth;
  }

  RT_INLINE void keep_in_layer(const physics::Layers3d<double>& earth, int layer, double slowness) {
    const double top = earth.start_of(layer, position).depth.value;
    move_to_depth(clamp(position.z, top, max(top, earth.end_of(layer, position))), slowness);
  }

  /// The same for a reflector that both the chord's ends have yet to meet.
  RT_INLINE void keep_before(const physics::Reflector3d<double>& reflector, const FrontPoint& a,
                             const FrontPoint& b, double margin, double slowness) {
    const double side = reflector.gap_at(a.position), here = reflector.gap_at(position);
    if (side * reflector.gap_at(b.position) > 0 && side * here <= 0)
      move_to_depth(position.z - here + std::copysign(margin, side), slowness);
  }
};

/// Gives a ray that starts between two points their mean paraxial rays and displacement. Returns its
/// caustics.
RT_INLINE int inherit_dynamics(const FrontRays& rays, const int (&parents)[2], double share,
                               const Vec<double, 3>& take_off, physics::Paraxial<double>& ray,
                               physics::Displacement& displacement) {
  const physics::TakeOffFrame own(take_off);
  const auto wide = [](const Vec<float, 3>& v) { return vec_cast<double>(v); };
  physics::Kinematic<double, 3> sums[2] = {};
  double weights = 0, energy = 0;
  for (int i = 0; i < 2; ++i) {
    const FrontDynamics& parent = rays.dynamics[parents[i]];
    const double part = i == 0 ? 1 - share : share, weight = part * parent.weight(rays.points[parents[i]]);
    const physics::TakeOffFrame frame(rays.take_offs[FrontRays::slot_of(parents[i])]);
    // The rotation from the parent's take-off axes to the ray's own.
    const Vec<double, 2> turn =
        normalised(Vec<double, 2>(dot(own.axes[0], frame.axes[0]) + dot(own.axes[1], frame.axes[1]),
                                  dot(own.axes[0], frame.axes[1]) - dot(own.axes[1], frame.axes[0])));
    const physics::Kinematic<double, 3> first = {wide(parent.variations[0].position),
                                                 wide(parent.variations[0].slowness)};
    const physics::Kinematic<double, 3> second = {wide(parent.variations[1].position),
                                                  wide(parent.variations[1].slowness)};
    sums[0] = sums[0] + weight * (turn[0] * first + turn[1] * second);
    sums[1] = sums[1] + weight * (turn[0] * second - turn[1] * first);
    weights += weight;
    energy += part * square<double>(parent.coefficient());
  }
  for (int k = 0; k < 2; ++k) ray.variations[k] = (1 / weights) * sums[k];

  const bool second_is_stronger =
      rays.dynamics[parents[1]].coefficient() > rays.dynamics[parents[0]].coefficient();
  const FrontDynamics& stronger = rays.dynamics[parents[second_is_stronger ? 1 : 0]];
  const double scale = energy == 0 ? 0 : sqrt(energy) / stronger.coefficient();
  displacement = {scale * Complex<double>{stronger.first.re, stronger.first.im},
                  scale * Complex<double>{stronger.second.re, stronger.second.im}};
  ray.polarisation = normalised(cross(cross(ray.slowness, wide(stronger.polarisation)), ray.slowness));

  const bool like_first = ray.tube_area() * rays.dynamics[parents[0]].tube_area(rays.points[parents[0]]) >= 0;
  return rays.dynamics[parents[like_first ? 0 : 1]].kmah;
}

}  // namespace raytrace::kernels
