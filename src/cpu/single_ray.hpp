#pragma once

#include "kernels/rays/traced_ray.hpp"

namespace raytrace::cpu {

/// What a packet loop does to one ray at a time. It is most of an engine's code and gains nothing from wide
/// registers, so it is compiled by itself, and AVX2 and AVX-512 share it.
template <class Tracer, class Job>
struct SingleRayCode {
  using TracedRay = kernels::TracedRay<Tracer, Job>;
  using Ray = decltype(TracedRay::ray);
  using Local = typename Tracer::Medium::template Local<typename Tracer::Real>;

  bool (*start)(TracedRay&, const Tracer&, const Job&, int index);
  void (*take_careful_steps)(TracedRay&, const Tracer&, const Job&);
  int (*finish)(TracedRay&, const Tracer&, const Job&);
  Local (*locate)(const Tracer&, const Ray&);
};

namespace {

template <class Tracer, class Job>
RT_OUTLINE void take_careful_steps(kernels::TracedRay<Tracer, Job>& traced, const Tracer& tracer,
                                   const Job& job) {
  traced.take_careful_steps(tracer, job);
}

template <class Tracer, class Job>
RT_OUTLINE bool start_ray(kernels::TracedRay<Tracer, Job>& traced, const Tracer& tracer, const Job& job,
                          int index) {
  if (!traced.start(tracer, job, index)) return false;
  if (traced.starts_within_step(tracer)) take_careful_steps(traced, tracer, job);
  return true;
}

template <class Tracer, class Job>
RT_OUTLINE int finish_ray(kernels::TracedRay<Tracer, Job>& traced, const Tracer& tracer, const Job& job) {
  return traced.finish(tracer, job);
}

template <class Tracer, class Ray>
RT_OUTLINE auto locate_ray(const Tracer& tracer, const Ray& ray) {
  return tracer.medium.locate(ray.route, ray.state().position);
}

/// With the instructions of the object that names it.
template <class Tracer, class Job>
constexpr SingleRayCode<Tracer, Job> single_ray_code = {start_ray, take_careful_steps, finish_ray,
                                                        locate_ray};

}  // namespace
}  // namespace raytrace::cpu
