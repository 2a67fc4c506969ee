#pragma once

#include "physics/media/medium.hpp"

/// A ray takes two kinds of step. A smooth step is whole, meets nothing, and serves packets of rays. A
/// careful step, for one ray, is taken in its place when it might meet a boundary or the stop time.
namespace raytrace::physics {

/// A medium and a stepper: all that it takes to move a ray.
template <physics::Medium M, physics::Stepper S>
struct Tracer {
  using Medium = M;
  using Stepper = S;
  using Law = typename M::Law;
  using Real = typename M::Real;
  static constexpr int dimension = Law::dimension;
  static_assert(std::is_same_v<Real, typename S::Real>);

  template <class State>
  using Ray = physics::Ray<State, typename S::template Clock<Real>, typename M::Route>;
  template <class State>
  using Step = typename S::template Step<State>;

  M medium;
  S stepper;

  template <class State>
  RT_INLINE Real time_of(const Ray<State>& ray) const {
    return ray.route.status == Status::max_time ? stepper.stop_time(ray.clock) : stepper.time(ray.clock);
  }

  template <class State>
  RT_INLINE auto rock_at(const Ray<State>& ray) const {
    return medium.rock_at(ray.route, ray.state().position);
  }

  template <class State>
  RT_INLINE State rate_of(const Ray<State>& ray) const {
    return rate_in<Law>(rock_at(ray), ray.state());
  }

  /// Gives a whole step its times, and returns the lanes in which it is smooth if the stepper accepts it.
  template <class Local, class Clock, class State>
  RT_INLINE auto is_clear(Local& local, const typename M::Route* routes, const Clock& clock,
                          Step<State>& step) const {
    step.start_time = stepper.start_of_step(clock);
    step.end_time = stepper.end_of_step(clock);
    return medium.is_clear(local, routes, step, stepper.accepts(step));
  }
};

/// Starts a ray at a point source. Where its wave does not exist, as S in a fluid, it has ended already.
template <class Tracer, class Ray>
static RT_RARE void launch_ray(const Tracer& tracer, const Launch<Tracer::dimension>& launch, Ray& ray) {
  using T = typename Tracer::Real;
  using State = decltype(ray.motion.state);
  assert(launch.stop_time >= 0);
  const auto direction = direction_of(launch);
  const auto source = vec_cast<T>(launch.position);
  ray.route = tracer.medium.begin(launch, direction);
  ray.clock = tracer.stepper.start(launch.start_time);
  tracer.stepper.stop_at(ray.clock, launch.stop_time);

  const T speed = Tracer::Law::phase_speed(tracer.medium.rock_at(ray.route, source), vec_cast<T>(direction));
  const double slowness = speed > 0 ? 1.0 / speed : not_a_number<double>;
  if (!(speed > 0)) ray.route.status = Status::critical;
  ray.route.shot_velocity = speed;
  ray.motion = {State::at_point_source(source, vec_cast<T>(slowness * direction), static_cast<T>(slowness)),
                {}};
  if constexpr (!Tracer::Law::isotropic && State::dynamic && State::dimension == 3)
    ray.motion.state.follow_sheet(tracer.rate_of(ray).position);
}

/// A ray that takes a careful step, and what that step did.
template <class Tracer, class State>
struct CarefulStep {
  typename Tracer::template Ray<State> ray;
  typename Tracer::template Step<State> step;
  bool moved = false;
  bool new_leg = false;
  typename Tracer::template Ray<State> incident;  ///< the ray at the end of the old leg, if a new one began
};

/// Whether a step has blown up, as it does where it is far too long for the model. A sound step's components
/// add up to less than twice the longest step; the rest of the factor spares rays that have merely drifted.
template <class Medium, class Step>
RT_INLINE bool is_unstable(const Medium& medium, const Step& step) {
  constexpr int runaway = 8;
  return !(taxicab_norm(step.change.position) < runaway * medium.longest_step);
}

/// Moves a ray along a step, to the step's end or its hit, and gives the step its times. Returns the time
/// spent.
template <class Tracer, class Ray, class Step, class T>
RT_INLINE T move_to_hit(const Tracer& tracer, Ray& ray, Step& step, const Hit<T>& hit) {
  const T spent = hit.met() ? hit.share * step.duration : step.duration;
  step.start_time = tracer.stepper.time(ray.clock);
  ray.motion.state = step.start;  // a guided step sets the slowness
  ray.motion.move(hit.met() ? step.change_at(hit.share) : step.change);
  tracer.stepper.spend(ray.clock, step, spent);
  step.end_time = tracer.stepper.time(ray.clock);
  return spent;
}

/// Moves a ray to whichever comes first: the end of its present step, its stop time or a boundary. The medium
/// makes the step, and decides what the boundary does to the ray.
template <class Tracer, class State>
static RT_RARE void take_careful_step(const Tracer& tracer, CarefulStep<Tracer, State>& careful) {
  auto& [ray, step, moved, new_leg, incident] = careful;
  assert(ray.route.running());
  moved = new_leg = false;

  auto duration = tracer.stepper.time_left_in_step(ray.clock);
  if (duration <= 0) {
    ray.route.status = Status::max_time;
    return;
  }
  Hit<typename Tracer::Real> hit;
  do {
    hit = tracer.medium.step_to_hit(tracer.stepper, ray, duration, step);
    duration = tracer.stepper.retry(ray.clock, step, hit.share);
  } while (duration > 0);
  if (is_unstable(tracer.medium, step)) {
    ray.route.status = Status::unstable;
    return;
  }
  const auto spent = move_to_hit(tracer, ray, step, hit);
  moved = spent > 0;
  if (!hit.met() && !ray.route.is_guided()) return;

  ray.motion.lost = {};  // the ray is put exactly on the boundary, so nothing is owed
  incident = ray;
  new_leg = tracer.medium.meet(hit.boundary, step, spent, ray.motion.state, ray.route);
  incident.motion.state.position = ray.state().position;
  incident.route.set_boundary_slope(ray.route.boundary_slope());
}

}  // namespace raytrace::physics
