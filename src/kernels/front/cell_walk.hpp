#pragma once

#include "kernels/front/front_cell.hpp"
#include "kernels/front/front_fan.hpp"
#include "kernels/front/front_tube.hpp"

namespace raytrace::kernels {

/// Walks the cells of a tube up to its stop, always advancing the ray that is behind. That splits the face
/// between two rays in the same way for both its tubes.
class CellWalk {
 public:
  /// `extension` is the length by which legs are continued past the edges of their layers, so that no part of
  /// a layer is left out.
  RT_INLINE CellWalk(const FrontRays& rays, const FrontTube& tube, const FrontVerdict& verdict,
                     double extension)
      : rays_(rays), points_(rays.points), extension_(extension) {
    RT_UNROLL
    for (int i = 0; i < 3; ++i) {
      at_[i] = tube.at[i];
      stop_[i] = verdict.action == FrontVerdict::Action::none ? -1 : verdict.stop[i];
    }
  }

  /// Calls visit(cell) on the legs that have no more than so many events left. `visit` is called from one
  /// place, as a GPU inlines it.
  template <class Visit>
  RT_INLINE void operator()(int most_events_left, Visit visit) {
    enum { before, within, beyond } part = before;
    FrontCell cell;
    while (part != before || !has_stopped()) {
      const bool is_wanted = points_[at_[0]].events_left <= most_events_left;
      bool extended[3] = {};
      RT_UNROLL
      for (int i = 0; i < 3; ++i) cell.corners[i] = corner_at(at_[i]);
      if (part == within || (is_wanted && is_on_edge(part == before))) {
        while (part == within ? advance(cell)
                              : extend(part == before ? -extension_ : extension_, extended, cell)) {
          if (is_wanted) visit(cell);
          RT_UNROLL
          for (int i = 0; i < 3; ++i) {
            if (i == cell.advancing) cell.corners[i] = cell.corners[3];
          }
        }
      }
      if (part == within && has_stopped()) return;
      if (part == beyond && !enter_next_leg()) return;
      part = part == before ? within : part == within ? beyond : before;
    }
  }

 private:
  RT_INLINE FrontCell::Corner corner_at(int index) const {
    return {points_[index].position, points_[index].t, index};
  }

  RT_INLINE bool has_stopped() const {
    return at_[0] == stop_[0] && at_[1] == stop_[1] && at_[2] == stop_[2];
  }

  RT_INLINE bool is_on_edge(bool at_start) const {
    bool on_edge = true;
    RT_UNROLL
    for (const int index : at_) {
      const FrontPoint& point = points_[index];
      on_edge = on_edge && point.on_edge && (at_start ? point.starts_leg : point.ends_leg);
    }
    return on_edge && points_[at_[0]].t + points_[at_[1]].t + points_[at_[2]].t > 0;
  }

  RT_INLINE bool advance(FrontCell& cell) {
    int next = -1;
    RT_UNROLL
    for (int i = 0; i < 3; ++i) {
      const FrontPoint& point = points_[at_[i]];
      if (point.out_of_time) return false;
      if (at_[i] == stop_[i] || point.ends_leg ||
          (next >= 0 && !comes_before(points_[at_[i] + 1], points_[next])))
        continue;
      next = at_[i] + 1;
      cell.advancing = i;
    }
    if (next < 0) return false;
    cell.corners[3] = corner_at(next);
    RT_UNROLL
    for (int i = 0; i < 3; ++i) at_[i] += i == cell.advancing ? 1 : 0;
    return true;
  }

  RT_INLINE bool extend(double length, bool (&extended)[3], FrontCell& cell) const {
    int from = -1;
    RT_UNROLL
    for (int i = 0; i < 3; ++i) {
      if (extended[i] || (from >= 0 && !comes_before(points_[at_[i]], points_[from]))) continue;
      from = at_[i];
      cell.advancing = i;
    }
    if (from < 0) return false;
    const FrontPoint& point = points_[from];
    const Vec<float, 3> heading = rays_.ray_slowness(from);
    const double slowness = norm(heading), time = max(length * slowness, -double{point.t});
    cell.corners[3] = {point.position + (time / square(slowness)) * vec_cast<double>(heading), point.t + time,
                       from};
    RT_UNROLL
    for (int i = 0; i < 3; ++i) extended[i] = extended[i] || i == cell.advancing;
    return true;
  }

  RT_INLINE bool enter_next_leg() {
    RT_UNROLL
    for (int& index : at_) {
      if (!points_[index].ends_leg || points_[index].ends_ray) return false;
      ++index;
    }
    return points_[at_[0]].history == points_[at_[1]].history &&
           points_[at_[0]].history == points_[at_[2]].history;
  }

  const FrontRays& rays_;
  const FrontPoint* points_;
  double extension_;
  int at_[3], stop_[3];
};

/// Tubes that have been judged, where kernels can reach them.
struct JudgedTubes {
  const FrontFan* fans;
  FrontRays rays;
  const FrontTube* tubes;
  const FrontVerdict* verdicts;
  double extension;  ///< see CellWalk

  RT_INLINE CellWalk cells_of(int index) const { return {rays, tubes[index], verdicts[index], extension}; }
};

}  // namespace raytrace::kernels
