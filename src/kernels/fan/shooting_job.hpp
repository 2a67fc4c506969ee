#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/fan/aim.hpp"
#include "kernels/fan/ray_point.hpp"
#include "kernels/rays/t_star.hpp"
#include "physics/caustics.hpp"
#include "physics/media/layered/layers.hpp"
#include "physics/ray.hpp"

namespace raytrace::kernels {

/// Shoots one trial ray for each candidate that is not settled, stops it abreast of the receiver as far as
/// that is known, and tells the candidate's Aim what came of it.
struct ShootingJob {
  using State = physics::Dynamic<double>;
  template <class N>
  using PerStep = physics::Kmah<N>;
  struct PerRay {
    int index;
    double leg_start_time, t_star;
    bool concluded;
  };

  const Fan* fans;
  Candidate* candidates;
  Aim* aims;
  double overrun;  ///< how long past its time a ray may take to reach its leg
  int* unsettled;
  bool anisotropic = false;
  /// Set for one last round, which retraces the best rays and integrates dt / quality along them.
  const physics::Block<double>* attenuating = nullptr;

  RT_INLINE physics::Launch<2> launch(int index) const {
    const Aim& aim = aims[index];
    physics::Launch<2> ray = fans[candidates[index].fan].at(candidates[index].parameter);
    const bool wanted = attenuating == nullptr ? !aim.settled : aim.reached;
    ray.stop_time = wanted ? candidates[index].time + overrun : -1;
    return ray;
  }

  template <class Tracer, class Ray>
  RT_INLINE void start(const Tracer& tracer, int index, Ray& ray, PerStep<double>& kmah,
                       PerRay& per_ray) const {
    per_ray = {index, 0, 0, false};
    kmah = {0, 0};
    if constexpr (!Tracer::Law::isotropic)
      kmah = PerStep<double>::at_source(ray.state(), tracer.rate_of(ray));
    begin_leg(tracer, ray, per_ray);
  }

  template <class Step, class Mask, class N, class Route>
  RT_INLINE void record(const Step& step, const Mask& lanes, PerStep<N>& kmah, PerRay* per_ray,
                        const Route* routes) const {
    kmah.update(step.start, anisotropic, lanes);
    if (attenuating == nullptr) return;
    add_t_star(step, lanes, per_ray, [&](int i, const Vec<double, 2>& position) RT_LAMBDA {
      const physics::Field<double>& quality = attenuating[routes[i].block()].quality;
      return quality.data == nullptr ? double{huge<double>}
                                     : physics::sample_by_call(quality, position).value;
    });
  }

  template <class Tracer, class Ray>
  RT_INLINE void new_leg(const Tracer& tracer, const Ray& incident, Ray& ray, PerStep<double>& kmah,
                         PerRay& per_ray) const {
    if (incident.route.history() == candidates[per_ray.index].history) {
      conclude(tracer, incident, kmah, per_ray);
      ray.route.status = physics::Status::max_time;
      return;
    }
    kmah.update(incident.state(), anisotropic, true);
    kmah.begin_leg();
    begin_leg(tracer, ray, per_ray);
  }

  template <class Tracer, class Ray>
  RT_INLINE void finish(const Tracer& tracer, const Ray& ray, PerStep<double>& kmah, PerRay& per_ray) const {
    if (!per_ray.concluded) conclude(tracer, ray, kmah, per_ray);
  }

 private:
  /// On the candidate's leg the ray stops at the candidate's time.
  template <class Tracer, class Ray>
  RT_INLINE void begin_leg(const Tracer& tracer, Ray& ray, PerRay& per_ray) const {
    const Candidate& candidate = candidates[per_ray.index];
    if (ray.route.history() != candidate.history) return;
    per_ray.leg_start_time = tracer.time_of(ray);
    tracer.stepper.stop_at(ray.clock, max(candidate.time, per_ray.leg_start_time));
  }

  template <class Tracer, class Ray>
  RT_INLINE void conclude(const Tracer& tracer, const Ray& ray, PerStep<double>& kmah,
                          PerRay& per_ray) const {
    Candidate& candidate = candidates[per_ray.index];
    Aim& aim = aims[per_ray.index];
    per_ray.concluded = true;
    if (attenuating != nullptr) {
      aim.best.t_star = per_ray.t_star;
      return;
    }
    const bool on_its_leg = ray.route.history() == candidate.history;
    TrialRay trial;
    if (on_its_leg) {
      kmah.update(ray.state(), anisotropic, true);
      trial = trial_of(tracer, ray, candidate, per_ray.leg_start_time);
      trial.kmah = kmah.whole(ray.state());
    }
    const Fan& fan = fans[candidate.fan];
    // A Newton step longer than a first tube is wide has left the candidate's tube.
    const double longest_change = fan.of_head_waves() ? overrun : first_ray_spacing;
    aim.update(on_its_leg ? &trial : nullptr, fan, longest_change, candidate);
    if (!aim.settled) atomic_add(unsettled, 1);
  }

  template <class Tracer, class Ray>
  RT_INLINE static TrialRay trial_of(const Tracer& tracer, const Ray& ray, const Candidate& candidate,
                                     double leg_start_time) {
    const State& end = ray.state();
    const State rate = tracer.rate_of(ray);
    const Vec<double, 2> ray_slowness = Tracer::Law::ray_slowness(end.slowness, rate.position);
    const double across_ray = physics::obliquity_cosine(end.slowness, ray_slowness);
    const double time = tracer.time_of(ray);
    const Vec<double, 2> offset = candidate.receiver.position - end.position;
    const RayCentred receiver(offset, ray_slowness, curvature_of(end.slowness, rate.slowness),
                              across_ray * end.Q, across_ray * rate.Q * norm(ray_slowness));
    const double delay = dot(offset, end.slowness);  // a turned ray moves along its wavefront
    return {.parameter = candidate.parameter,
            .time = time,
            .miss = norm(offset),
            .n = receiver.n,
            .delay = delay,
            .Q_abreast = receiver.Q,
            .slowness = end.slowness,
            .ray_slowness = ray_slowness,
            .Q = across_ray * end.Q,
            .out_of_plane = end.sigma / ray.route.shot_velocity,
            .scattering = ray.route.scattering(),
            .bounce = ray.route.bounce(),
            .wave = ray.route.wave(),
            .formation = ray.route.formation(),
            .events_left = ray.route.events_to_take(),
            .last_leg = (time + delay - leg_start_time) / norm(ray_slowness),
            .leg_start = ray.route.leg_start()};
  }
};

}  // namespace raytrace::kernels
