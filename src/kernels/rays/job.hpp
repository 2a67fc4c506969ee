#pragma once

#include <concepts>

#include "physics/launch.hpp"
#include "physics/state.hpp"

namespace raytrace::kernels {

/// A job says which rays to trace and what to keep of each. A backend drives any job with any tracer.
///
/// `State` gives the equations and the precision. What the job remembers while a ray runs is split in two:
/// `PerStep<N>`, which any step may change and which holds numbers of one type like a state, and `PerRay`.
template <class J, class Tracer, class State = typename J::State, class T = typename State::Number>
concept Job = physics::RayState<State> && std::same_as<T, typename Tracer::Real> &&
    requires(const J job, const Tracer tracer, int index, typename Tracer::template Ray<State> ray,
             const typename Tracer::template Step<State> step, typename J::template PerStep<T> per_step,
             typename J::PerRay per_ray, bool lanes) {
  /// A negative stop_time skips the ray.
  { job.launch(index) } -> std::same_as<physics::Launch<Tracer::dimension>>;

  /// For one ray. new_leg sees it as it reached a boundary, then as it leaves; it and start may stop the ray.
  job.start(tracer, index, ray, per_step, per_ray);
  job.new_leg(tracer, ray, ray, per_step, per_ray);
  job.finish(tracer, ray, per_step, per_ray);

  /// For every step, of one ray or of the given lanes of a packet, each with its PerRay and its route.
  job.record(step, lanes, per_step, &per_ray, &ray.route);
};

/// Only a job that keeps a ray's first step may launch it at a time that is no whole number of steps.
template <class J>
concept StartsWithinSteps = requires(typename J::PerRay per_ray) {
  per_ray.first_step;
};

}  // namespace raytrace::kernels
