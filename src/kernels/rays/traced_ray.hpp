#pragma once

#include "kernels/rays/job.hpp"
#include "physics/tracer.hpp"

namespace raytrace::kernels {

/// A ray being traced for a job: all that one GPU thread holds, or one SIMD lane.
template <class Tracer, Job<Tracer> J>
struct TracedRay {
  using State = typename J::State;
  using T = typename State::Number;

  typename Tracer::template Ray<State> ray;
  typename J::template PerStep<T> per_step;
  typename J::PerRay per_ray;

  RT_INLINE bool running() const { return ray.route.running(); }

  /// Returns false if the job skips this ray.
  RT_INLINE bool start(const Tracer& tracer, const J& job, int index) {
    const auto launch = job.launch(index);
    if (launch.stop_time < 0) return false;
    decltype(ray) launched;  // a copy, so that on a GPU the ray itself stays in registers
    physics::launch_ray(tracer, launch, launched);
    ray = launched;
    job.start(tracer, index, ray, per_step, per_ray);
    return true;
  }

  /// Whether a ray that has just started must finish a step with care.
  RT_INLINE bool starts_within_step(const Tracer& tracer) const {
    return StartsWithinSteps<J> && !tracer.stepper.between_steps(ray.clock);
  }

  /// Traces the ray to its end, or to the step numbered `pause`. The threads of a warp leave the inner loop
  /// at different steps but wait for each other after it, so they go through the boundary code together.
  RT_INLINE void trace(const Tracer& tracer, const J& job, T pause) {
    while (running() && ray.clock.steps < pause) {
      if (!starts_within_step(tracer)) take_smooth_steps(tracer, job, pause);
      if (ray.clock.steps < pause) take_careful_steps(tracer, job);
    }
  }

  /// Until the ray has ended or can take whole steps again.
  RT_INLINE void take_careful_steps(const Tracer& tracer, const J& job) {
    physics::CarefulStep<Tracer, State> careful;
    while (running()) {
      careful.ray = ray;  // a copy, as in `start`
      physics::take_careful_step(tracer, careful);
      if (careful.moved) job.record(careful.step, true, per_step, &per_ray, &ray.route);
      ray = careful.ray;
      if (careful.new_leg) job.new_leg(tracer, careful.incident, ray, per_step, per_ray);
      if (tracer.stepper.between_steps(ray.clock) && !ray.route.is_guided()) break;
    }
  }

  /// Returns the number of steps that the ray took.
  RT_INLINE int finish(const Tracer& tracer, const J& job) {
    assert(!running());
    job.finish(tracer, ray, per_step, per_ray);
    int steps = static_cast<int>(ray.clock.steps) + (tracer.stepper.between_steps(ray.clock) ? 0 : 1);
    if constexpr (StartsWithinSteps<J>) steps -= per_ray.first_step;
    return steps;
  }

 private:
  RT_INLINE void take_smooth_steps(const Tracer& tracer, const J& job, T pause) {
    const auto& [medium, stepper] = tracer;
    auto local = medium.locate(ray.route, ray.state().position);
    const auto rate = [&](const State& at, physics::Stage stage)
                          RT_LAMBDA { return tracer.medium.rate(local, &ray.route, at, stage); };
    while (ray.clock.steps < min(ray.clock.last_step, pause)) {
      auto step = physics::take_step(stepper, ray.state(), stepper.duration(ray.clock), rate);
      if (!stepper.accepts(step)) {
        stepper.reject(ray.clock, step, true);
        continue;
      }
      if (!tracer.is_clear(local, &ray.route, ray.clock, step)) break;
      job.record(step, true, per_step, &per_ray, &ray.route);
      ray.motion.move(step.change);
      stepper.advance(ray.clock, step, true);
    }
  }
};

}  // namespace raytrace::kernels
