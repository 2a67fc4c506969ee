#pragma once

#include "physics/ray.hpp"
#include "physics/rk4.hpp"

namespace raytrace::kernels {

/// The rays of a launch: a run of fans of `per_fan` angles each, or single rays if there are no angles.
struct RaySource {
  const physics::Launch* fans = nullptr;
  const double* angles = nullptr;  ///< from the first ray's on, round the fan
  unsigned per_fan = 1;
  unsigned skipped = 0;  ///< rays of the first fan that come before
  unsigned first = 0;    ///< the ray that has index 0

  RT_INLINE physics::Launch operator[](int index) const {
    const unsigned ray = first + static_cast<unsigned>(index);
    physics::Launch launch = fans[(skipped + ray) / per_fan];
    if (angles != nullptr) launch.angle = angles[ray % per_fan];
    return launch;
  }
};

/// Where and why rays ended, a row a ray.
template <class T>
struct Ends {
  T *t = nullptr, *x = nullptr, *z = nullptr, *px = nullptr, *pz = nullptr, *drift = nullptr;
  physics::Status* status = nullptr;

  Ends from(int first) const {
    return t == nullptr ? Ends() : Ends{t + first,  x + first,     z + first,     px + first,
                                        pz + first, drift + first, status + first};
  }

  template <class Medium, class Ray>
  RT_INLINE void write(const Medium& medium, double step, const Ray& ray, int index) const {
    if (t == nullptr) return;
    const auto& end = ray.motion.state;
    const T velocity = medium.sample_at(ray.route, end.x, end.z).value;
    t[index] = ray.time(static_cast<T>(step));
    x[index] = end.x;
    z[index] = end.z;
    px[index] = end.px;
    pz[index] = end.pz;
    drift[index] = abs(velocity * sqrt(end.px * end.px + end.pz * end.pz) - 1);
    status[index] = ray.route.status;
  }
};

/// Keeps only the rays' ends.
template <class T>
struct EndJob {
  using State = physics::Kinematic<T>;
  template <class N>
  struct Notes {};
  struct Slot {
    int index;
  };

  RaySource rays;
  Ends<T> ends;

  RT_INLINE physics::Launch launch(int index) const { return rays[index]; }

  template <class Medium, class Ray>
  RT_INLINE void start(const Medium& /*medium*/, int index, double /*step*/, Ray& /*ray*/,
                       Notes<T>& /*notes*/, Slot& slot) const {
    slot.index = index;
  }

  template <class... Unused>
  RT_INLINE void record(const Unused&... /*unused*/) const {}

  template <class... Unused>
  RT_INLINE void new_leg(const Unused&... /*unused*/) const {}

  template <class Medium, class Ray>
  RT_INLINE void finish(const Medium& medium, double step, const Ray& ray, Notes<T>& /*notes*/,
                        Slot& slot) const {
    ends.write(medium, step, ray, slot.index);
  }
};

}  // namespace raytrace::kernels
