#include "products/ground_motion.hpp"

#include <algorithm>
#include <cmath>

#include "physics/launch.hpp"

namespace raytrace::products {
namespace {

/// Pressure over particle velocity in a P wave: the bulk modulus over vp.
/// No real solid has a modulus of 0 or less, but a model can, and its pressures must stay finite.
double bulk_impedance(const physics::Elastic& rock) {
  constexpr double softest = 1e-6;  // of the P-wave modulus
  return rock.density * rock.vp * std::max(1 - 4.0 / 3 * square(rock.vs / rock.vp), softest);
}

}  // namespace

double component_factor(survey::Component component, const Incidence& incidence,
                        const physics::Elastic& at_shot, const physics::Elastic& at_receiver) {
  const bool is_p = incidence.wave == physics::Wave::p;
  if (component == survey::Component::ray) return 1;
  if (component == survey::Component::pressure)
    return is_p ? bulk_impedance(at_receiver) / bulk_impedance(at_shot) : 0;
  if (incidence.wave == physics::Wave::sh || component == survey::Component::y)
    return incidence.wave == physics::Wave::sh && component == survey::Component::y ? 1 : 0;
  const double slowness = std::hypot(incidence.slowness.x, incidence.slowness.z);
  if (slowness == 0) return 0;
  const double x = is_p ? incidence.slowness.x : incidence.sv_sign * incidence.slowness.z;
  const double z = is_p ? incidence.slowness.z : -incidence.sv_sign * incidence.slowness.x;
  return (component == survey::Component::x ? x : z) / slowness;
}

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
  if (component != Component::pressure) return motion[axis_of(component)];

  // Minus the mean normal stress, over the particle velocity.
  const double across = (2 * (c11 - c66) + c13) * dot(motion, outward) * p_across;
  const double along = (2 * c13 + 1) * dot(motion, axis) * p_along;
  return at_receiver.density * square(at_receiver.vp) * (across + along) / 3 / bulk_impedance(at_shot);
}

}  // namespace raytrace::products
