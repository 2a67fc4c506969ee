#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/rays/job.hpp"
#include "kernels/rays/t_star.hpp"

namespace raytrace::kernels {

/// A trial ends in one of two places, and this is compiled once. It takes copies, so that on a GPU the ray
/// itself stays in registers.
template <class Trials, class Tracer, class Ray, class Caustics>
static RT_RARE void report_trial(const Trials& trials, const Tracer& tracer, Ray ray, Caustics caustics,
                                 double leg_start_time, typename Trials::Target& target,
                                 typename Trials::Outcome& aim) {
  trials.report(tracer, ray, caustics, leg_start_time, target, aim);
}

/// Shoots one trial ray for each target that is not settled, stops it abreast of the target as far as that is
/// known, and tells the target's aim what came of it. `Trials` is FanTrials or FrontTrials, which says how a
/// ray starts, counts its caustics and is reported in its dimension.
template <class Trials>
struct ShootingJob {
  using State = typename Trials::State;
  using Target = typename Trials::Target;
  template <class N>
  using PerStep = typename Trials::template Caustics<N>;

  struct PerRay {
    int index;
    double leg_start_time, t_star;
    bool concluded;
  };

  Trials trials;
  Target* targets;
  typename Trials::Outcome* aims;
  double overrun;  ///< how long past its time a ray may take to reach its leg
  int* unsettled;
  /// Set for one last round, which retraces the best rays and integrates dt / quality along them.
  const typename Trials::Rock* attenuating = nullptr;

  RT_INLINE auto launch(int index) const {
    auto ray = trials.launch(targets[index]);
    const bool wanted = attenuating == nullptr ? !aims[index].settled : aims[index].reached;
    ray.stop_time = wanted ? targets[index].time + overrun : -1;
    return ray;
  }

  template <class Tracer, class Ray>
  RT_INLINE void start(const Tracer& tracer, int index, Ray& ray, PerStep<double>& caustics,
                       PerRay& per_ray) const {
    per_ray = {index, 0, 0, false};
    caustics = trials.radiate(tracer, targets[index], ray);
    begin_leg(tracer, ray, per_ray);
  }

  template <class Step, class Mask, class PacketPerStep, class Route>
  RT_INLINE void record(const Step& step, const Mask& lanes, PacketPerStep& caustics, PerRay* per_ray,
                        const Route* routes) const {
    trials.count_caustics(step, lanes, caustics);
    if (attenuating == nullptr) return;
    add_t_star(step, lanes, per_ray, [&](int i, const auto& position) RT_LAMBDA {
      const auto& quality = attenuating[Trials::rock_index(routes[i])].quality;
      return quality.data == nullptr ? double{huge<double>} : sample_by_call(quality, position).value;
    });
  }

  template <class Tracer, class Ray>
  RT_INLINE void new_leg(const Tracer& tracer, const Ray& incident, Ray& ray, PerStep<double>& caustics,
                         PerRay& per_ray) const {
    const bool leaves_its_leg = incident.route.history() == targets[per_ray.index].history;
    if (!leaves_its_leg && trials.goes_on(tracer, incident, ray, caustics))
      return begin_leg(tracer, ray, per_ray);
    conclude(tracer, incident, caustics, per_ray);
    ray.route.status = physics::Status::max_time;
  }

  template <class Tracer, class Ray>
  RT_INLINE void finish(const Tracer& tracer, const Ray& ray, PerStep<double>& caustics,
                        PerRay& per_ray) const {
    if (!per_ray.concluded) conclude(tracer, ray, caustics, per_ray);
  }

 private:
  /// On the target's leg the ray stops at the target's time.
  template <class Tracer, class Ray>
  RT_INLINE void begin_leg(const Tracer& tracer, Ray& ray, PerRay& per_ray) const {
    const Target& target = targets[per_ray.index];
    if (ray.route.history() != target.history) return;
    per_ray.leg_start_time = tracer.time_of(ray);
    tracer.stepper.stop_at(ray.clock, max(target.time, per_ray.leg_start_time));
  }

  template <class Tracer, class Ray>
  RT_INLINE void conclude(const Tracer& tracer, const Ray& ray, const PerStep<double>& caustics,
                          PerRay& per_ray) const {
    auto& aim = aims[per_ray.index];
    per_ray.concluded = true;
    if (attenuating != nullptr) {
      aim.best.t_star = per_ray.t_star;
      return;
    }
    report_trial(trials, tracer, ray, caustics, per_ray.leg_start_time, targets[per_ray.index], aim);
    if (!aim.settled) atomic_add(unsettled, 1);
  }
};

}  // namespace raytrace::kernels
