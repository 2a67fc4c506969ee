#pragma once

#include "physics/integrate/stepper.hpp"
#include "physics/laws/law.hpp"

/// A law and a stepper that the program does not have. They show that each is one new type, and they reach
/// what the built-in ones do not: several parameters, a ray off its slowness, and rejected steps.
namespace raytrace::newcomers {

/// The Hamiltonian (vh^2 px^2 + vv^2 pz^2) / 2.
struct Elliptical {
  static constexpr int dimension = 2;
  static constexpr int parameters = 2;
  template <class N>
  using Rock = Vec<Sample<N, 2>, 2>;  ///< the speed along each axis

  template <class Parameter>
  static auto rock(Parameter parameter) {
    return Vec<decltype(parameter(0)), 2>(parameter(0), parameter(1));
  }

  template <class N>
  static physics::Kinematic<N, 2> rate(const physics::Kinematic<N, 2>& ray, const Rock<N>& v) {
    const Vec<N, 2>& p = ray.slowness;
    return {{square(v.x.value) * p.x, square(v.z.value) * p.z},
            (-v.x.value * square(p.x)) * v.x.gradient - (v.z.value * square(p.z)) * v.z.gradient};
  }

  template <class N>
  static N phase_speed(const Rock<N>& v, const Vec<N, 2>& normal) {
    return norm(Vec<N, 2>(v.x.value * normal.x, v.z.value * normal.z));
  }

  template <class N>
  static Vec<N, 2> ray_slowness(const Vec<N, 2>& /*slowness*/, const Vec<N, 2>& velocity) {
    return velocity / squared_norm(velocity);
  }

  template <class N>
  static N drift(const Vec<N, 2>& slowness, const Rock<N>& v) {
    return abs(phase_speed(v, slowness) - 1);
  }
};

static_assert(physics::Law<Elliptical>);

}  // namespace raytrace::newcomers
