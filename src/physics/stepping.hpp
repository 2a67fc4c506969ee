#pragma once

#include "physics/head_wave.hpp"
#include "physics/layered_medium.hpp"
#include "physics/ray.hpp"
#include "physics/rk4.hpp"
#include "physics/simple_medium.hpp"

/// A ray takes two kinds of step. A smooth step is whole, meets nothing, and serves packets of rays. A
/// careful step, for one ray, is taken in its place when it might meet a boundary or the stop time.
namespace raytrace::physics {

template <class State, class Medium>
RT_OUTLINE void launch_ray(const Medium& medium, const Launch& launch, double step, Ray<Medium, State>& ray) {
  using T = typename Medium::Real;
  const Direction direction = direction_of(launch.angle);
  ray = {};
  State& state = ray.motion.state;
  state = {static_cast<T>(launch.x), static_cast<T>(launch.z), static_cast<T>(direction.x),
           static_cast<T>(direction.z)};
  medium.begin(launch, state, ray.route);
  ray.motion.steps = static_cast<T>(launch.first_step);
  ray.stop_at(launch.stop_time, step);

  const T velocity = medium.sample_at(ray.route, state.x, state.z).value;
  const double slowness = velocity > 0 ? 1.0 / velocity : not_a_number<double>;
  if (!(velocity > 0)) ray.route.status = Status::critical;
  ray.route.shot_velocity = velocity;
  state.px = static_cast<T>(direction.x * slowness);
  state.pz = static_cast<T>(direction.z * slowness);
  if constexpr (State::dynamic) state.p = static_cast<T>(slowness);
}

/// Gives a whole step from where the rays are its times, and returns the lanes that may take it.
template <class State, class Medium, class Local>
RT_INLINE auto is_smooth(const Medium& medium, Local& local, const typename Medium::Route* routes,
                         const Motion<State>& motion, Step<State>& step) {
  step.start_time = motion.steps * step.duration;
  step.end_time = (motion.steps + typename State::Number(1)) * step.duration;
  return medium.clear(local, routes, step);
}

template <class State>
RT_INLINE void take_smooth_step(Motion<State>& motion, const Step<State>& step) {
  motion.move(step.change);
  motion.steps += typename State::Number(1);
}

/// Integrates over `duration`, or less, and finds what that meets.
template <class State, class Medium>
RT_INLINE auto integrate_to_hit(const Medium& medium, const Ray<Medium, State>& ray,
                                typename Medium::Real duration, typename Medium::Real shortest,
                                Step<State>& step) {
  using T = typename Medium::Real;
  const State& start = ray.motion.state;
  const auto& route = ray.route;
  const auto integrate = [&](auto velocity) {
    rk4(
        start, duration,
        [&](const State& at) { return at.rate(medium.sample(velocity, &route, at.x, at.z)); }, step);
    return medium.first_hit(route, step);
  };
  if constexpr (Medium::layered) {
    if (route.gliding())
      return glide(medium.earth, start, route, max(min(duration, route.glide_time), T(1e-20)), step);
    // A thin layer's gradient may be steep, and continued over a whole step would give nonsense.
    LayerVelocity<T> velocity(medium.field_of(route), start.x, start.z);
    const Sample<T> v = velocity.at(start.x, start.z, medium.has_wedges);
    duration = min(duration, max(T(0.05) / (abs(v.dx) + abs(v.dz)), shortest));
    return integrate(velocity);
  } else {
    return integrate(medium.locate(route, start.x, start.z));
  }
}

/// A ray that takes a careful step, and what that step did.
template <class Medium, class State>
struct Passage {
  Ray<Medium, State> ray;
  Step<State> step;
  bool moved = false;
  bool new_leg = false;
  Ray<Medium, State> arrived;  ///< the ray at the end of the old leg, if a new one began
};

/// Moves a ray to the end of its present step, its stop time or the next boundary, and across that.
template <class State, class Medium>
RT_RARE void take_careful_step(const Medium& medium, typename Medium::Real whole,
                               Passage<Medium, State>& passage) {
  using T = typename Medium::Real;
  Ray<Medium, State>& ray = passage.ray;
  Motion<State>& motion = ray.motion;
  auto& route = ray.route;
  Step<State>& step = passage.step;
  passage.moved = passage.new_leg = false;

  const T until = motion.steps < motion.last_step    ? whole
                  : motion.steps == motion.last_step ? route.last_part
                                                     : 0;
  if (route.part >= until) {
    route.status = Status::max_time;
    return;
  }
  if constexpr (Medium::layered) {
    if (route.crowded_step != motion.steps) route.crossings = route.wall_returns = route.top_returns = 0;
    route.crowded_step = motion.steps;
  }
  const T remaining = until - route.part;
  const Hit<T> hit = integrate_to_hit(medium, ray, remaining, whole / 4096, step);
  if (!(abs(step.change.x) + abs(step.change.z) < 8 * medium.stride)) {
    route.status = Status::unstable;
    return;
  }

  const bool met = hit.boundary != Boundary::none;
  const T spent = met ? hit.share * step.duration : step.duration;
  step.start_time = ray.time(whole);
  motion.state = step.start;
  motion.move(met ? State::map([&](const auto&... parts) { return step.cubic(0, parts...)(hit.share); },
                               step.change, step.first_rate, step.last_rate)
                  : step.change);
  route.part = spent >= remaining ? until : route.part + spent;
  if (route.part >= whole) {
    route.part = 0;
    motion.steps += 1;
  }
  step.end_time = ray.time(whole);
  passage.moved = spent > 0;

  if (!met && !route.gliding()) return;
  motion.lost = {};
  passage.arrived = ray;
  if constexpr (Medium::layered) {
    if (route.gliding()) {
      route.glide_time = max(route.glide_time - spent, T(0));
      passage.new_leg = end_glide_step(medium.earth, motion.state, route, step.start.x, hit.boundary);
    } else {
      passage.new_leg = medium.cross(motion, route, hit.boundary);
    }
    passage.arrived.motion.state.x = motion.state.x;
    passage.arrived.motion.state.z = motion.state.z;
    passage.arrived.route.slope_met = route.slope_met;
  } else {
    medium.cross(motion, route, hit.boundary);
  }
}

}  // namespace raytrace::physics
