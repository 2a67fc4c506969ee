#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/front/aim3d.hpp"
#include "kernels/rays/job.hpp"
#include "kernels/rays/t_star.hpp"

namespace raytrace::kernels {

/// Shoots one trial ray for each target that is not settled, stops it abreast of the target as far as that is
/// known, and tells the target's Aim3d what came of it.
struct ShootingJob3d {
  using State = physics::Paraxial<double>;

  template <class N>
  struct PerStep {
    N kmah;
  };

  struct PerRay {
    int index;
    double leg_start_time, t_star;
    bool concluded;
  };

  const FrontFan* fans;
  Target3d* targets;
  Aim3d* aims;
  double overrun;  ///< how long past its time a ray may take to reach its leg
  int* unsettled;
  bool anisotropic = false;
  /// Set for one last round, which retraces the best rays and integrates dt / quality along them.
  const physics::Layer3d<double>* attenuating = nullptr;

  RT_INLINE physics::Launch<3> launch(int index) const {
    physics::Launch<3> ray = fans[targets[index].fan].along(targets[index].take_off);
    const bool wanted = attenuating == nullptr ? !aims[index].settled : aims[index].reached;
    ray.stop_time = wanted ? targets[index].time + overrun : -1;
    return ray;
  }

  template <class Tracer, class Ray>
  RT_INLINE void start(const Tracer& tracer, int index, Ray& ray, PerStep<double>& per_step,
                       PerRay& per_ray) const {
    per_ray = {index, 0, 0, false};
    per_step = {fans[targets[index].fan].radiate(tracer, ray)};
    begin_leg(tracer, ray, per_ray);
  }

  template <class Step, class Mask, class N, class Route>
  RT_INLINE void record(const Step& step, const Mask& lanes, PerStep<N>& per_step, PerRay* per_ray,
                        const Route* routes) const {
    per_step.kmah += select(lanes, physics::caustics_in(step, anisotropic), N(0));
    if (attenuating == nullptr) return;
    add_t_star(step, lanes, per_ray, [&](int i, const Vec<double, 3>& position) RT_LAMBDA {
      const physics::Volume<double>& quality = attenuating[routes[i].formation()].quality;
      return quality.data == nullptr ? double{huge<double>}
                                     : physics::sample_by_call(quality, position).value;
    });
  }

  template <class Tracer, class Ray>
  RT_INLINE void new_leg(const Tracer& tracer, const Ray& incident, Ray& ray, PerStep<double>& per_step,
                         PerRay& per_ray) const {
    const bool leaves_its_leg = incident.route.history() == targets[per_ray.index].history;
    if (!leaves_its_leg && !crosses_at_shot(ray.route, tracer.time_of(ray)))
      return begin_leg(tracer, ray, per_ray);
    conclude(tracer, incident, per_step, per_ray);
    ray.route.status = physics::Status::max_time;
  }

  template <class Tracer, class Ray>
  RT_INLINE void finish(const Tracer& tracer, const Ray& ray, PerStep<double>& per_step,
                        PerRay& per_ray) const {
    if (!per_ray.concluded) conclude(tracer, ray, per_step, per_ray);
  }

 private:
  /// On the target's leg the ray stops at the target's time.
  template <class Tracer, class Ray>
  RT_INLINE void begin_leg(const Tracer& tracer, Ray& ray, PerRay& per_ray) const {
    const Target3d& target = targets[per_ray.index];
    if (ray.route.history() != target.history) return;
    per_ray.leg_start_time = tracer.time_of(ray);
    tracer.stepper.stop_at(ray.clock, max(target.time, per_ray.leg_start_time));
  }

  template <class Tracer, class Ray>
  RT_INLINE void conclude(const Tracer& tracer, const Ray& ray, const PerStep<double>& per_step,
                          PerRay& per_ray) const {
    Target3d& target = targets[per_ray.index];
    Aim3d& aim = aims[per_ray.index];
    per_ray.concluded = true;
    if (attenuating != nullptr) {
      aim.best.t_star = per_ray.t_star;
      return;
    }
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
                        .kmah = static_cast<int>(per_step.kmah),
                        .wave = ray.route.wave(),
                        .layer = ray.route.formation(),
                        .events_left = ray.route.events_to_take(),
                        .leg_start = ray.route.leg_start()};
    trial.find_newton_step(end, rate, target.position - end.position);
    trial.last_leg = (trial.time_abreast() - per_ray.leg_start_time) / norm(ray_slowness);
    aim.update(trial, ray.route.history(), target);
    if (!aim.settled) atomic_add(unsettled, 1);
  }
};

}  // namespace raytrace::kernels
