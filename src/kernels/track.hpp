#pragma once

#include "physics/stepping.hpp"

/// A job says which rays to trace and what to keep of each. The backends drive any job through any medium:
///
///     State                                  the equations: Kinematic or Dynamic, float or double
///     Notes<N>                               what every step may change; numbers of one type, as in Motion
///     Slot                                   the rest of what it keeps while a ray runs
///     launch(index)                          a negative stop_time skips the ray
///     start, new_leg, finish                 called for one ray
///     record(step, lanes, notes, slots, ...) called for every step, of one ray or a packet
namespace raytrace::kernels {

/// A ray being traced for a job.
template <class Medium, class Job>
struct Track {
  using State = typename Job::State;
  using T = typename State::Number;

  physics::Ray<Medium, State> ray;
  typename Job::template Notes<T> notes;
  typename Job::Slot slot;

  /// Returns false if the job skips this ray.
  RT_INLINE bool start(const Medium& medium, const Job& job, double step, int index) {
    const physics::Launch launch = job.launch(index);
    if (launch.stop_time < 0) return false;
    physics::launch_ray(medium, launch, step, ray);
    job.start(medium, index, step, ray, notes, slot);
    return true;
  }

  /// Takes careful steps until the ray has ended or can take whole steps again.
  RT_INLINE void pass_boundaries(const Medium& medium, const Job& job, double step) {
    physics::Passage<Medium, State> passage;
    while (ray.route.running()) {
      passage.ray = ray;  // a copy, so that on a GPU the ray itself stays in registers
      physics::take_careful_step(medium, static_cast<T>(step), passage);
      if (passage.moved) job.record(passage.step, true, notes, &slot, &ray.route);
      ray = passage.ray;
      if (passage.new_leg) job.new_leg(medium, step, passage.arrived, ray, notes, slot);
      if (ray.route.part == 0 && !ray.route.gliding()) break;
    }
  }

  /// Returns the number of steps that the ray took.
  RT_INLINE int finish(const Medium& medium, const Job& job, double step) {
    job.finish(medium, step, ray, notes, slot);
    return static_cast<int>(ray.motion.steps) + (ray.route.part > 0 ? 1 : 0);
  }
};

}  // namespace raytrace::kernels
