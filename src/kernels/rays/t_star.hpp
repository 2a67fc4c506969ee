#pragma once

#include "math/vec.hpp"

namespace raytrace::kernels {

/// The mean of 1 / q over a step, from q at the three points of Gauss's rule. A long step may span a great
/// change of a q that is linear, and then has the exact mean.
RT_INLINE double mean_reciprocal(double before, double middle, double after, double off_middle) {
  constexpr double gentle = 0.05;   // under this slope Gauss's rule errs by 4e-10
  constexpr double straight = 0.1;  // of q at the lesser end: a bend that the weights below can correct
  const double gauss = (5 / before + 8 / middle + 5 / after) / 18;
  const double level = (before + after) / 2, slope = abs(after - before) / (4 * off_middle * level);
  if (!(slope > gentle && abs(middle - level) < straight * level * (1 - slope))) return gauss;
  return std::atanh(slope) / (slope * level) + 8.0 / 18 * (1 / middle - 1 / level);
}

/// Adds each lane's integral of dt / quality over a step. `quality(lane, position)` is `huge` where nothing
/// attenuates.
template <class Step, class Mask, class PerRay, class Quality>
RT_INLINE void add_t_star(const Step& step, const Mask& lanes, PerRay* per_ray, Quality quality) {
  constexpr double off_middle = 0.3872983346207417;  // sqrt(3 / 20) of the step
  auto span = step.end_time - step.start_time;
  double q[3][lanes_of<decltype(span)>] = {};
  RT_ROLLED
  for (int point = 0; point < 3; ++point) {
    const auto position = step.at((0.5 + (point - 1) * off_middle) * span / step.duration).position;
    for_each_lane(lanes, [&](int i) RT_LAMBDA { q[point][i] = quality(i, lane(position, i)); });
  }
  for_each_lane(lanes, [&](int i) RT_LAMBDA {
    if (q[1][i] < huge<double>)
      per_ray[i].t_star += lane(span, i) * mean_reciprocal(q[0][i], q[1][i], q[2][i], off_middle);
  });
}

}  // namespace raytrace::kernels
