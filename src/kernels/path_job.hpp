#pragma once

#include "kernels/cell_writer.hpp"
#include "kernels/end_job.hpp"
#include "kernels/sample_writer.hpp"
#include "kernels/samplers.hpp"

namespace raytrace::kernels {

/// Hands a writer the points that a sampler picks, and those at the shot, the interfaces and the end.
template <class T, template <class> class Sampler, template <class> class Writer>
struct PathJob {
  using State = physics::Kinematic<T>;
  template <class N>
  using Notes = typename Sampler<T>::template Notes<N>;
  struct Slot {
    int index;
    typename Writer<T>::Slot written;
  };

  RaySource rays;
  Ends<T> ends;
  Sampler<T> sampler;
  Writer<T> writer;

  RT_INLINE physics::Launch launch(int index) const { return rays[index]; }

  template <class Medium, class Ray>
  RT_INLINE void start(const Medium& /*medium*/, int index, double step, Ray& ray, Notes<T>& notes,
                       Slot& slot) const {
    slot.index = index;
    notes = {};
    sampler.start(point_of(ray, step), notes);
    writer.start(index, point_of(ray, step), slot.written);
  }

  template <class Step, class Mask, class PacketNotes, class Route>
  RT_INLINE void record(const Step& step, const Mask& active, PacketNotes& notes, Slot* slots,
                        const Route* /*routes*/) const {
    sampler.sample(step, active, notes, [&](const Mask& lanes, const auto& point) RT_LAMBDA {
      for_each_lane(lanes, [&](int i) RT_LAMBDA { writer.add(point, i, slots[i].written); });
    });
  }

  template <class Medium, class Ray>
  RT_INLINE void new_leg(const Medium& /*medium*/, double step, const Ray& /*arrived*/, Ray& ray,
                         Notes<T>& notes, Slot& slot) const {
    if (ray.route.meeting() == physics::Meeting::turn) return;
    sampler.restart(point_of(ray, step), notes);
    writer.add_boundary(point_of(ray, step), slot.written);
  }

  template <class Medium, class Ray>
  RT_INLINE void finish(const Medium& medium, double step, const Ray& ray, Notes<T>& /*notes*/,
                        Slot& slot) const {
    writer.add_boundary(point_of(ray, step), slot.written);
    writer.finish(slot.index, slot.written);
    ends.write(medium, step, ray, slot.index);
  }

 private:
  template <class Ray>
  RT_INLINE static PathPoint<T> point_of(const Ray& ray, double step) {
    return PathPoint<T>::of(ray.time(static_cast<T>(step)), ray.motion.state);
  }
};

template <class T>
using EvenPathJob = PathJob<T, EvenSampler, SampleWriter>;
template <class T>
using ThinPathJob = PathJob<T, ThinSampler, SampleWriter>;
template <class T>
using CellJob = PathJob<T, ThinSampler, CellWriter>;

}  // namespace raytrace::kernels
