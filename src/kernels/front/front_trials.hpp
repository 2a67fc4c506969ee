#pragma once

#include "kernels/front/aim3d.hpp"
#include "physics/media/layered3d/layers.hpp"

namespace raytrace::kernels {

/// The rays of a ShootingJob in space.
struct FrontTrials {
  using State = physics::Paraxial<double>;
  using Target = Target3d;
  using Outcome = Aim3d;
  using Rock = physics::Layer3d<double>;
  template <class N>
  struct Caustics {
    N kmah;
  };

  const FrontFan* fans;
  bool anisotropic = false;

  RT_INLINE physics::Launch<3> launch(const Target3d& target) const {
    return fans[target.fan].along(target.take_off);
  }

  template <class Tracer, class Ray>
  RT_INLINE Caustics<double> radiate(const Tracer& tracer, const Target3d& target, Ray& ray) const {
    return {fans[target.fan].radiate(tracer, ray)};
  }

  template <class Step, class Mask, class N>
  RT_INLINE void count_caustics(const Step& step, const Mask& lanes, Caustics<N>& caustics) const {
    caustics.kmah += select(lanes, physics::caustics_in(step, anisotropic), N(0));
  }

  template <class Route>
  RT_INLINE static int rock_index(const Route& route) {
    return route.formation();
  }

  /// Whether a ray that starts a new leg is still wanted.
  template <class Tracer, class Ray>
  RT_INLINE static bool goes_on(const Tracer& tracer, const Ray& /*incident*/, const Ray& ray,
                                Caustics<double>& /*caustics*/) {
    return !crosses_at_shot(ray.route, tracer.time_of(ray));
  }

  template <class Tracer, class Ray>
  RT_INLINE static void report(const Tracer& tracer, const Ray& ray, const Caustics<double>& caustics,
                               double leg_start_time, Target3d& target, Aim3d& aim) {
    const State& end = ray.state();
    const State rate = tracer.rate_of(ray);
    const Vec<double, 3> ray_slowness = Tracer::Law::ray_slowness(end.slowness, rate.position);
    TrialRay3d trial = {.take_off = target.take_off,
                        .time = tracer.time_of(ray),
                        .miss = norm(target.position - end.position),
                        .slowness = end.slowness,
                        .ray_slowness = ray_slowness,
                        .polarisation = end.polarisation,
                        .tube_area = end.tube_area() * physics::obliquity_cosine(end.slowness, ray_slowness),
                        .displacement = ray.route.displacement,
                        .bounce = ray.route.first_bounce,
                        .contacts = ray.route.contacts,
                        .kmah = static_cast<int>(caustics.kmah),
                        .wave = ray.route.wave(),
                        .layer = ray.route.formation(),
                        .events_left = ray.route.events_to_take(),
                        .leg_start = ray.route.leg_start()};
    trial.find_newton_step(end, rate, target.position - end.position);
    trial.last_leg = (trial.time_abreast() - leg_start_time) / norm(ray_slowness);
    aim.update(trial, ray.route.history(), target);
  }
};

}  // namespace raytrace::kernels
