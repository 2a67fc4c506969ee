#pragma once

#include "kernels/rays/path_point.hpp"
#include "kernels/rays/ray_source.hpp"
#include "physics/ray.hpp"

namespace raytrace::kernels {

/// Where and why rays ended, a row a ray. Either all the columns are set or none.
template <class T, int D>
struct Ends {
  PathPoint<T*, D> points = {};
  T* drift = nullptr;
  physics::Status* status = nullptr;

  /// The rows from `first` on.
  Ends from(int first) const {
    if (status == nullptr) return {};
    const auto later = [first](T* column) { return column + first; };
    return {{later(points.t), per_axis(later, points.position), per_axis(later, points.slowness)},
            later(drift),
            status + first};
  }

  template <class Tracer, class Ray>
  RT_INLINE void write(const Tracer& tracer, const Ray& ray, int index) const {
    if (status == nullptr) return;
    drift[index] = Tracer::Law::drift(ray.state().slowness, tracer.rock_at(ray));
    store(points, index, PathPoint<T, D>::of(tracer.time_of(ray), ray.state()), 0);
    status[index] = ray.route.status;
  }
};

/// Keeps only the rays' ends.
template <class T, int D>
struct EndJob {
  using State = physics::Kinematic<T, D>;
  template <class N>
  struct PerStep {};
  struct PerRay {
    int index;
  };

  RaySource<D> rays;
  Ends<T, D> ends;

  RT_INLINE physics::Launch<D> launch(int index) const { return rays[index]; }

  template <class Tracer, class Ray>
  RT_INLINE void start(const Tracer& /*tracer*/, int index, Ray& /*ray*/, PerStep<T>& /*per_step*/,
                       PerRay& per_ray) const {
    per_ray.index = index;
  }

  template <class... Unused>
  RT_INLINE void record(const Unused&... /*unused*/) const {}

  template <class... Unused>
  RT_INLINE void new_leg(const Unused&... /*unused*/) const {}

  template <class Tracer, class Ray>
  RT_INLINE void finish(const Tracer& tracer, const Ray& ray, PerStep<T>& /*per_step*/,
                        PerRay& per_ray) const {
    ends.write(tracer, ray, per_ray.index);
  }
};

}  // namespace raytrace::kernels
