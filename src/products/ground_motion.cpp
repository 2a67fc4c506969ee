#include "products/ground_motion.hpp"

#include <cmath>

#include "physics/launch.hpp"
#include "products/seismogram.hpp"

namespace raytrace::products {

double anisotropic_factor(survey::Component component, physics::Wave wave, const Vec<double, 3>& axis,
                          const model::RockShape& shape, const Vec<double, 3>& slowness,
                          const Vec<double, 3>& near, const physics::Elastic& at_shot,
                          const physics::Elastic& at_receiver) {
  using survey::Component;
  if (component == Component::ray) return 1;
  const double p_along = dot(slowness, axis);
  const Vec<double, 3> aside = slowness - p_along * axis;
  const double p_across = norm(aside);
  // Along the axis S may move the ground any way, and keeps that which it came with.
  const bool on_axis = p_across <= physics::aiming_noise * norm(slowness);
  const Vec<double, 3> outward = on_axis ? Vec<double, 3>{} : aside / p_across;

  const double c11 = shape.c11(), c13 = shape.c13(), c44 = shape.shear, c66 = shape.c66();
  const double p_from_axis = std::atan2(2 * (c13 + c44) * p_across * p_along,
                                        (1 - c44) * square(p_along) - (c11 - c44) * square(p_across)) /
                             2;
  const double from_axis = p_from_axis + (wave == physics::Wave::p ? 0 : pi / 2);
  Vec<double, 3> motion = on_axis ? normalised(near)
                          : wave == physics::Wave::sh
                              ? cross(axis, outward)
                              : std::sin(from_axis) * outward + std::cos(from_axis) * axis;
  if (dot(motion, near) < 0) motion = -1.0 * motion;
  if (component != Component::pressure)
    return motion[component == Component::x ? 0 : component == Component::y ? 1 : 2];

  // Minus the mean normal stress, over the particle velocity.
  const double across = (2 * (c11 - c66) + c13) * dot(motion, outward) * p_across;
  const double along = (2 * c13 + 1) * dot(motion, axis) * p_along;
  return at_receiver.density * square(at_receiver.vp) * (across + along) / 3 / bulk_impedance(at_shot);
}

}  // namespace raytrace::products
