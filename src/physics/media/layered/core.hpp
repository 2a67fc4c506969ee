#pragma once

#include "physics/integrate/stepper.hpp"
#include "physics/laws/isotropic.hpp"
#include "physics/media/layered/layered_route.hpp"
#include "physics/scatter/phase_matching.hpp"

/// A sphere's core, under the model's bottom edge, is taken to be uniform, and a ray crosses it on a chord.
/// At an angle i from the vertical, that takes the time 2 R cos(i) / v and the distance 2 R (pi / 2 - i),
/// where v is the flattened velocity. Meanwhile the ray is moved along the edge, which is near enough to the
/// chord.
namespace raytrace::physics {

/// A sphere is isotropic. Gives the ray the slowness and the paraxial ray that it will leave with.
template <class T, class State>
RT_INLINE void enter_core(const Layers<T>& earth, State& ray, LayeredRoute<T>& route) {
  const Sample<T, 2> v = earth.blocks[route.in_block].velocity_at(route.as_wave, ray.position);
  const Vec<T, 2> direction = normalised(ray.slowness);
  const T sine = max(abs(direction.x), T(grazing_cosine));
  const T cosine = max(direction.z, T(grazing_cosine));
  const T duration = 2 * earth.radius * cosine / v.value;
  const T distance = 2 * earth.radius * std::atan2(cosine, sine);
  const bool leftward = direction.x < 0;
  route.core = {duration, (leftward ? -distance : distance) / duration};

  const State incident = ray;
  ray.slowness.z = -abs(ray.slowness.z);
  if constexpr (State::dynamic) {
    const InterfaceBasis<T> edge = {{1, 0}, 0};
    ParaxialIncidence<T> paraxial = paraxial_incidence<Isotropic<2>>(incident, v, edge);
    paraxial.distance -= 2 * earth.radius * v.value / cosine * paraxial.slowness;  // d(distance) / d(px)
    paraxial.delay = paraxial.distance * ray.slowness.x;
    match_phase<Isotropic<2>>(ray, v, edge, paraxial);
    ray.sigma += distance * v.value / sine;  // as dx/dt = v^2 px
  }
  if (route.must_turn_here()) route.take_event();
  route.begin_leg(LegStart::into_core, leftward ? 1 : 0);
}

template <class T, class Stepper, class State, class Step>
RT_INLINE Hit<T> step_through_core(const Layers<T>& earth, const Stepper& stepper, const State& start,
                                   const LayeredRoute<T>& route, T duration, Step& step) {
  step = take_step(stepper, start, min(duration, route.core.time_left), [&](const State& /*at*/, Stage) {
    return State{.position = {route.core.speed, 0}, .slowness = {}};
  });
  Hit<T> hit;
  hit.consider(Boundary::left, first_closing(step.position().x.above(0), earth.slack));
  hit.consider(Boundary::right, first_closing(step.position().x.below(earth.size.x), earth.slack));
  return hit;
}

/// After such a step. Returns whether a new leg begins.
template <class T>
RT_INLINE bool follow_core(Boundary boundary, T spent, LayeredRoute<T>& route) {
  if (boundary != Boundary::none) route.status = boundary == Boundary::left ? Status::left : Status::right;
  route.core.time_left -= spent;
  if (!route.running() || route.core.time_left > 0) return false;
  route.core = {};
  route.begin_leg(LegStart::out_of_core, 0);
  return true;
}

}  // namespace raytrace::physics
