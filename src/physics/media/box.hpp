#pragma once

#include "physics/integrate/step.hpp"
#include "physics/media/hit.hpp"
#include "physics/status.hpp"

/// The edges of a model, which runs from 0 to its size along each axis.
namespace raytrace::physics {

/// Whether a step stays between two levels along an axis. A cubic lies within the hull of its Bezier points.
template <class N, class State, class Level>
RT_INLINE MaskOf<N> stays_between(const Step<State>& step, int axis, const Level& low, const Level& high,
                                  const N& slack) {
  const N third = ScalarOf<N>(1.0 / 3) * step.duration;
  const N &start = step.start.position[axis], &change = step.change.position[axis];
  const N early = third * step.first_rate.position[axis];
  const N late = change - third * step.last_rate.position[axis];
  return both(min(min(early, late), change) + start >= low - slack,
              max(max(early, late), change) <= high - start + slack);
}

/// The same between the sides, which leaves out the top and the bottom.
template <class State, class T, int D, class N = typename State::Number>
RT_INLINE MaskOf<N> stays_within_sides(const Step<State>& step, const Vec<T, D>& size, T slack) {
  const MaskOf<N> in_x = stays_between(step, 0, T(0), size.x, N(slack));
  if constexpr (D == 2) {
    return in_x;
  } else {
    return both(in_x, stays_between(step, 1, T(0), size.y, N(slack)));
  }
}

template <class T, int D>
RT_INLINE void consider_floor_and_sides(const Vec<Cubic<T>, D>& path, const Vec<T, D>& size, T slack,
                                        Hit<T>& hit) {
  hit.consider(Boundary::floor, first_closing(path.z.below(size.z), slack));
  hit.consider(Boundary::left, first_closing(path.x, slack));
  hit.consider(Boundary::right, first_closing(path.x.below(size.x), slack));
  if constexpr (D == 3) {
    hit.consider(Boundary::front, first_closing(path.y, slack));
    hit.consider(Boundary::back, first_closing(path.y.below(size.y), slack));
  }
}

/// Puts a ray exactly on the edge that it has met, and says which that is.
template <class T, int D>
RT_INLINE Status leave_box(Boundary boundary, const Vec<T, D>& size, Vec<T, D>& position) {
  assert(boundary != Boundary::none);
  const auto place = [&](T at, T side, Boundary low, Boundary high) {
    return boundary == low ? 0 : boundary == high ? side : clamp(at, T(0), side);
  };
  position.x = place(position.x, size.x, Boundary::left, Boundary::right);
  position.z = place(position.z, size.z, Boundary::above, Boundary::floor);
  if constexpr (D == 3) {
    position.y = place(position.y, size.y, Boundary::front, Boundary::back);
    if (boundary == Boundary::front) return Status::front;
    if (boundary == Boundary::back) return Status::back;
  }
  return boundary == Boundary::above   ? Status::top
         : boundary == Boundary::floor ? Status::bottom
         : boundary == Boundary::left  ? Status::left
                                       : Status::right;
}

}  // namespace raytrace::physics
