#pragma once

#include "kernels/fan/seek_receivers.hpp"

namespace raytrace::kernels {

/// Marks the receivers that may lack an arrival, because a tube could not be split as far as it needed. The
/// rays that were never traced leave from where its two part, and run between those.
struct DoubtReceivers {
  const Fan* fans;
  const Tube* tubes;
  SearchLengths lengths;
  const Spread* spreads;      ///< by shot
  const Receiver* receivers;  ///< of all the spreads
  double fastest, max_time;
  unsigned* marks;  ///< one for each of `receivers`

  RT_INLINE void operator()(int index) const {
    const RayPoint* a = tubes[index].a;
    const RayPoint* b = tubes[index].b;
    const auto together = [&](const RayPoint& on_a, const RayPoint& on_b, const RayPoint& /*next*/, bool) {
      return on_a.t != on_b.t || distance(on_a, on_b) <= lengths.ray_spacing;
    };
    while (a->history == b->history && walk_leg(a, b, together) && enter_next_leg(a, b)) {
    }
    const int rest_of_a = points_from(a);
    const int rest_of_b = points_from(b);

    const Spread& spread = spreads[fans[tubes[index].fan].shot];
    for (int i = 0; i < spread.positions.count; ++i) {
      unsigned& mark = marks[spread.receivers + i - receivers];
      const Vec<float, 2> place = vec_cast<float>(spread.receivers[i].position);
      if (mark != 0 || a->t + (norm(place - a->position) - lengths.ray_spacing) / fastest > max_time)
        continue;
      const RayPoint* on_a = nearest_to(place, a, rest_of_a);
      const RayPoint* on_b = nearest_to(place, b, rest_of_b);
      const bool is_behind = on_a == a && on_b == b && dot(place - a->position, a->ray_slowness) < 0;
      if (!is_behind && is_left_of(*on_a, place) != is_left_of(*on_b, place)) atomic_add(&mark, 1U);
    }
  }

 private:
  RT_INLINE static int points_from(const RayPoint* point) {
    int count = 1;
    while (!point[count - 1].ends_ray()) ++count;
    return count;
  }

  RT_INLINE static bool is_left_of(const RayPoint& point, const Vec<float, 2>& place) {
    return cross(place - point.position, point.ray_slowness) > 0;
  }

  /// It is sought among a few points, and then in ever shorter strides.
  RT_INLINE static const RayPoint* nearest_to(const Vec<float, 2>& place, const RayPoint* points, int count) {
    constexpr int first_looks = 16;
    int nearest = count - 1;
    const auto look_at = [&](int i) {
      if (i >= 0 && i < count &&
          squared_norm(place - points[i].position) < squared_norm(place - points[nearest].position))
        nearest = i;
    };
    int stride = count / first_looks + 1;
    for (int i = 0; i < count; i += stride) look_at(i);
    while (stride > 1) {
      stride = (stride + 1) / 2;
      const int middle = nearest;
      look_at(middle - stride);
      look_at(middle + stride);
    }
    return points + nearest;
  }
};

}  // namespace raytrace::kernels
