#pragma once

#include "math/vec.hpp"

namespace raytrace::kernels {

/// Adds each lane's integral of dt / quality over a step, by Gauss's rule of three points, as a step may be
/// long. `quality(lane, position)` is `huge` where nothing attenuates.
template <class Step, class Mask, class PerRay, class Quality>
RT_INLINE void add_t_star(const Step& step, const Mask& lanes, PerRay* per_ray, Quality quality) {
  constexpr double off_middle = 0.3872983346207417;  // sqrt(3 / 20)
  const auto span = step.end_time - step.start_time;
  RT_ROLLED
  for (int point = -1; point <= 1; ++point) {
    const auto position = step.at((0.5 + point * off_middle) * span / step.duration).position;
    for_each_lane(lanes, [&](int i) RT_LAMBDA {
      const double q = quality(i, lane(position, i));
      if (q < huge<double>) per_ray[i].t_star += (point == 0 ? 8.0 : 5.0) / 18 * lane(span, i) / q;
    });
  }
}

}  // namespace raytrace::kernels
