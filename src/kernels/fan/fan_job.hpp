#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/fan/fan.hpp"
#include "kernels/fan/ray_point.hpp"
#include "kernels/rays/even_sampler.hpp"
#include "math/complex.hpp"
#include "physics/caustics.hpp"

namespace raytrace::kernels {

struct FanRay {
  double parameter;
  int fan;
  /// Unless this is 0, the ray starts at its point of this number, `share` of the way along a wavefront.
  int first_point = 0;
  const Wavefront* wavefront = nullptr;
  double share = 0;
  float strength = 1;  ///< of the shot in this direction, against its strength in its own layer
  unsigned strength_signs = 0;
};

/// Moves a launch onto a wavefront: the arc that has both its ends' normals.
RT_INLINE void start_on(const Wavefront& front, double share, physics::Launch<2>& launch) {
  const Vec<double, 2> first = normalised(vec_cast<double>(front.slowness_a));
  const Vec<double, 2> turn = normalised(vec_cast<double>(front.slowness_b)) - first;
  const Vec<double, 2> normal = first + share * turn;
  const Vec<double, 2> chord = vec_cast<double>(front.position_b) - vec_cast<double>(front.position_a);
  const double bulge = share * (1 - share) * dot(chord, turn) / 2;
  launch.position = vec_cast<double>(front.position_a) + share * chord + bulge * normal;
  launch.angle = std::atan2(normal.x, normal.z) / radians_per_degree;
}

/// Keeps the points of the rays of fans. A head wave has none until it leaves its refractor.
template <physics::RayState Equations>
struct FanJob {
  using State = Equations;
  using T = typename State::Number;
  template <class N>
  struct PerStep {
    N next;
  };
  struct PerRay {
    RayPoint* points;
    int count;
    float strength;
    unsigned strength_signs;
    physics::Kmah<T> kmah;
  };

  const Fan* fans;
  const FanRay* rays;
  double exact_interval;  ///< between points; a whole number of steps if rays start on wavefronts
  T interval;
  RayPoint* points;
  int capacity;    ///< points a ray
  int* overflows;  ///< counts the rays that needed more
  bool anisotropic = false;

  RT_INLINE physics::Launch<2> launch(int index) const {
    const FanRay& ray = rays[index];
    physics::Launch<2> launch = fans[ray.fan].at(ray.parameter);
    if (ray.first_point > 0) start_on(*ray.wavefront, ray.share, launch);
    launch.start_time = ray.first_point * exact_interval;
    return launch;
  }

  template <class Tracer, class Ray>
  RT_INLINE void start(const Tracer& tracer, int index, Ray& ray, PerStep<T>& per_step,
                       PerRay& per_ray) const {
    assert(anisotropic != Tracer::Law::isotropic);
    assert(capacity > 0);
    const auto first = static_cast<T>(rays[index].first_point);
    per_step.next = first + 1;
    per_ray = {points + static_cast<std::int64_t>(index) * capacity,
               0,
               rays[index].strength,
               rays[index].strength_signs,
               {0, 0}};
    if (ray.route.awaits_head_wave()) return;
    if constexpr (State::dynamic && !Tracer::Law::isotropic)
      per_ray.kmah = physics::Kmah<T>::at_source(ray.state(), tracer.rate_of(ray));
    add_boundary(tracer, ray, false, per_ray);
    per_ray.points[0].t = static_cast<float>(first * interval);  // rounded as its neighbours' is
  }

  template <class Step, class Mask, class N, class Route>
  RT_INLINE void record(const Step& step, const Mask& lanes, PerStep<N>& per_step, PerRay* per_ray,
                        const Route* routes) const {
    at_even_times(
        step, lanes, interval, per_step.next, [&](const Mask& due, const N& time, const N& share) RT_LAMBDA {
          const auto at = step.at(share), rate = step.rate_at(share);
          for_each_lane(due, [&](int i) RT_LAMBDA {
            if (routes[i].awaits_head_wave() || routes[i].is_guided()) return;
            const auto own = [&](const N& all) RT_LAMBDA { return lane(all, i); };
            add(lane(time, i), State::map(own, at), State::map(own, rate), routes[i], false, per_ray[i]);
          });
        });
  }

  template <class Tracer, class Ray>
  RT_INLINE void new_leg(const Tracer& tracer, const Ray& incident, Ray& ray, PerStep<T>& /*per_step*/,
                         PerRay& per_ray) const {
    if (!incident.route.awaits_head_wave()) add_boundary(tracer, incident, true, per_ray);
    per_ray.kmah.begin_leg();
    if (!ray.route.awaits_head_wave()) add_boundary(tracer, ray, false, per_ray);
  }

  template <class Tracer, class Ray>
  RT_INLINE void finish(const Tracer& tracer, const Ray& ray, PerStep<T>& /*per_step*/,
                        PerRay& per_ray) const {
    add_boundary(tracer, ray, true, per_ray);
    if (per_ray.count > capacity) atomic_add(overflows, 1);
  }

 private:
  template <class Tracer, class Ray>
  RT_INLINE void add_boundary(const Tracer& tracer, const Ray& ray, bool ends_leg, PerRay& per_ray) const {
    add(tracer.time_of(ray), ray.state(), tracer.rate_of(ray), ray.route, ends_leg, per_ray);
  }

  template <class Route>
  RT_INLINE void add(T time, const State& state, const State& rate, const Route& route, bool ends_leg,
                     PerRay& per_ray) const {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const Vec<T, 2> ray_slowness = anisotropic ? reciprocal(rate.position) : state.slowness;
    RayPoint point = {.t = narrow(time),
                      .position = vec_cast<float>(state.position),
                      .slowness = vec_cast<float>(state.slowness),
                      .ray_slowness = vec_cast<float>(ray_slowness),
                      .curvature = narrow(curvature_of(state.slowness, rate.slowness))};
    if constexpr (State::dynamic) {
      per_ray.kmah.update(state, anisotropic, true);
      const T across_ray = anisotropic ? physics::obliquity_cosine(state.slowness, ray_slowness) : 1;
      point.Q = narrow(across_ray * state.Q);
      point.dQ_ds =
          narrow(anisotropic ? across_ray * rate.Q * norm(ray_slowness) : state.P / norm(state.slowness));
      point.out_of_plane = narrow(state.sigma / route.shot_velocity);
      const Complex<double> product = route.scattering().product;
      point.coefficient = per_ray.strength * narrow(modulus(product));
      point.coefficient_signs =
          static_cast<std::uint8_t>(per_ray.strength_signs << sign_bits | signs_of(product));
      point.kmah = static_cast<std::int16_t>(per_ray.kmah.whole(state));
    }
    point.boundary_slope = narrow(route.boundary_slope());
    point.history = route.awaits_head_wave() ? 0 : route.history();
    point.formation = static_cast<std::uint16_t>(route.formation());
    point.status = ends_leg ? route.status : physics::Status::running;
    point.ends_leg = ends_leg;
    const bool can_arrive = route.shot_velocity > 0 && !route.is_guided();
    point.events_left = static_cast<std::uint8_t>(
        can_arrive ? min(route.events_to_take(), int{RayPoint::unfinished}) : RayPoint::unfinished);
    if (per_ray.count < capacity) per_ray.points[per_ray.count] = point;
    ++per_ray.count;
  }
};

}  // namespace raytrace::kernels
