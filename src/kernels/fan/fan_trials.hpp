#pragma once

#include "kernels/fan/aim.hpp"
#include "kernels/fan/ray_point.hpp"
#include "physics/caustics.hpp"
#include "physics/media/layered/layers.hpp"
#include "physics/ray.hpp"

namespace raytrace::kernels {

/// The rays of a ShootingJob in the plane.
struct FanTrials {
  using State = physics::Dynamic<double>;
  using Target = Candidate;
  using Outcome = Aim;
  using Rock = physics::Block<double>;
  template <class N>
  using Caustics = physics::Kmah<N>;

  const Fan* fans;
  double overrun;  ///< the ShootingJob's
  bool anisotropic = false;

  RT_INLINE physics::Launch<2> launch(const Candidate& candidate) const {
    return fans[candidate.fan].at(candidate.parameter);
  }

  template <class Tracer, class Ray>
  RT_INLINE static Caustics<double> radiate(const Tracer& tracer, const Candidate& /*candidate*/,
                                            const Ray& ray) {
    if constexpr (Tracer::Law::isotropic) return {0, 0};
    return Caustics<double>::at_source(ray.state(), tracer.rate_of(ray));
  }

  template <class Step, class Mask, class N>
  RT_INLINE void count_caustics(const Step& step, const Mask& lanes, Caustics<N>& kmah) const {
    kmah.update(step.start, anisotropic, lanes);
  }

  template <class Route>
  RT_INLINE static int rock_index(const Route& route) {
    return route.block();
  }

  /// Takes a ray onto a new leg, and returns whether it is still wanted.
  template <class Tracer, class Ray>
  RT_INLINE bool goes_on(const Tracer& /*tracer*/, const Ray& incident, const Ray& /*ray*/,
                         Caustics<double>& kmah) const {
    kmah.update(incident.state(), anisotropic, true);
    kmah.begin_leg();
    return true;
  }

  template <class Tracer, class Ray>
  RT_INLINE void report(const Tracer& tracer, const Ray& ray, Caustics<double> kmah, double leg_start_time,
                        Candidate& candidate, Aim& aim) const {
    const bool on_its_leg = ray.route.history() == candidate.history;
    TrialRay trial;
    if (on_its_leg) {
      kmah.update(ray.state(), anisotropic, true);
      trial = trial_of(tracer, ray, candidate, leg_start_time);
      trial.kmah = kmah.whole(ray.state());
    }
    const Fan& fan = fans[candidate.fan];
    // A Newton step longer than a first tube is wide has left the candidate's tube.
    const double longest_change = fan.of_head_waves() ? overrun : first_ray_spacing;
    aim.update(on_its_leg ? &trial : nullptr, fan, longest_change, candidate);
  }

 private:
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
