#pragma once

#include "kernels/rays/cell_writer.hpp"
#include "kernels/rays/end_job.hpp"
#include "kernels/rays/even_sampler.hpp"
#include "kernels/rays/sample_writer.hpp"
#include "kernels/rays/thinning_sampler.hpp"

namespace raytrace::kernels {

/// Hands a writer the points that a sampler picks, and those at the shot, the interfaces and the end.
///
/// A sampler's `sample` picks points from a step's dense output and calls keep(lanes, point) with them. Its
/// `start` and `restart` tell it that the job has itself kept a point, at the shot or on an interface. A
/// writer's `lean` tells it which side of its refractor a head wave is about to run in.
template <class T, int D, class Sampler, class Writer>
struct PathJob {
  using State = physics::Kinematic<T, D>;
  template <class N>
  using PerStep = typename Sampler::template PerStep<N>;
  struct PerRay {
    int index;
    typename Writer::PerRay written;
  };

  RaySource<D> rays;
  Ends<T, D> ends;
  Sampler sampler;
  Writer writer;

  RT_INLINE physics::Launch<D> launch(int index) const { return rays[index]; }

  template <class Tracer, class Ray>
  RT_INLINE void start(const Tracer& tracer, int index, Ray& ray, PerStep<T>& per_step,
                       PerRay& per_ray) const {
    per_ray.index = index;
    per_step = {};
    sampler.start(point_of(tracer, ray), per_step);
    writer.start(index, point_of(tracer, ray), per_ray.written);
    writer.lean(ray.route.refractor_side(), per_ray.written);
  }

  template <class Step, class Mask, class PacketPerStep, class Route>
  RT_INLINE void record(const Step& step, const Mask& lanes, PacketPerStep& per_step, PerRay* per_ray,
                        const Route* /*routes*/) const {
    sampler.sample(step, lanes, per_step, [&](const Mask& kept, const auto& point) RT_LAMBDA {
      for_each_lane(kept, [&](int i) RT_LAMBDA { writer.add(point, i, per_ray[i].written); });
    });
  }

  template <class Tracer, class Ray>
  RT_INLINE void new_leg(const Tracer& tracer, const Ray& /*incident*/, Ray& ray, PerStep<T>& per_step,
                         PerRay& per_ray) const {
    if (ray.route.leg_start() == physics::LegStart::turn) return;
    sampler.restart(point_of(tracer, ray), per_step);
    writer.add_boundary(point_of(tracer, ray), per_ray.written);
    writer.lean(ray.route.refractor_side(), per_ray.written);
  }

  template <class Tracer, class Ray>
  RT_INLINE void finish(const Tracer& tracer, const Ray& ray, PerStep<T>& /*per_step*/,
                        PerRay& per_ray) const {
    writer.add_boundary(point_of(tracer, ray), per_ray.written);
    writer.finish(per_ray.index, per_ray.written);
    ends.write(tracer, ray, per_ray.index);
  }

 private:
  template <class Tracer, class Ray>
  RT_INLINE static PathPoint<T, D> point_of(const Tracer& tracer, const Ray& ray) {
    return PathPoint<T, D>::of(tracer.time_of(ray), ray.state());
  }
};

template <class T, int D>
using EvenPathJob = PathJob<T, D, EvenSampler<T>, SampleWriter<T, D>>;
template <class T, int D>
using ThinPathJob = PathJob<T, D, ThinningSampler<T, D>, SampleWriter<T, D>>;
template <class T, int D>
using CellJob = PathJob<T, D, ThinningSampler<T, D>, CellWriter<T, D>>;

}  // namespace raytrace::kernels
