#pragma once

#include "kernels/front/front_point.hpp"

namespace raytrace::kernels {

/// Three neighbouring rays of a fan, from one point of each on.
struct FrontTube {
  int at[3];
  /// A ray that runs along a demarcation has a twin just across it: the first point of that, or -1.
  int twins[3];
  int fan;
};

/// How far a tube serves, and what takes over from there.
struct FrontVerdict {
  enum class Action : std::uint8_t {
    none,   ///< it serves to its end
    halve,  ///< a new ray goes between `first` and `second`
    cut,    ///< those two part ways: twins go between them, on either side of the demarcation
    swap,   ///< some rays give way to their twins, which go the way of the others
    renew   ///< `first` has filled its slot, and goes on in another
  };

  int stop[3];
  int twins_at[3];  ///< for a swap: the points that take over; -1 for a ray that stays
  /// For a cut: the leg on which the two part, by when, and the fates of `first` and `second`.
  std::uint32_t history;
  float horizon;
  std::uint32_t fates[2];
  float ends_apart;  ///< the time between their ends; 0 if they end together, and go on to different legs
  Action action;
  std::uint8_t first, second;

  RT_INLINE bool by_legs() const { return ends_apart == 0; }
};

/// Where a tube stops, for those who aim rays along it.
struct TubeSection {
  Vec<float, 3> corners[3];
  float times[3];
  std::uint32_t history;
};

/// A ray cell: a tetrahedron of a tube, with two of its corners on one ray.
struct FrontCell {
  struct Corner {
    Vec<double, 3> position;
    double t;
    int point;  ///< that it is, or that it is continued from
  };

  Corner corners[4];  ///< one on each of the tube's rays, in their order, and the next on one of them
  int advancing;      ///< that ray

  RT_INLINE Vec<double, 3> low() const {
    return bound([](double a, double b) RT_LAMBDA { return min(a, b); });
  }
  RT_INLINE Vec<double, 3> high() const {
    return bound([](double a, double b) RT_LAMBDA { return max(a, b); });
  }

  /// Gives places their barycentric weights.
  struct Frame {
    Vec<double, 3> origin, rows[3];
    double volume;  ///< six times that, with a sign that changes where the front folds

    RT_INLINE explicit Frame(const FrontCell& cell) : origin(cell.corners[0].position) {
      const Vec<double, 3> u = cell.corners[1].position - origin, v = cell.corners[2].position - origin,
                           w = cell.corners[3].position - origin;
      const Vec<double, 3> normal = cross(u, v);
      volume = dot(normal, w);
      const double scale = 1 / volume;
      rows[0] = scale * cross(v, w);
      rows[1] = scale * cross(w, u);
      rows[2] = scale * normal;
    }

    /// Returns the least of them, which is positive inside.
    RT_INLINE double weigh(const Vec<double, 3>& place, double (&weights)[4]) const {
      const Vec<double, 3> offset = place - origin;
      RT_UNROLL
      for (int i = 0; i < 3; ++i) weights[i + 1] = dot(rows[i], offset);
      weights[0] = 1 - weights[1] - weights[2] - weights[3];
      return min(min(weights[0], weights[1]), min(weights[2], weights[3]));
    }

    /// How far a place with these weights lies beyond the farthest of the faces' planes.
    RT_INLINE double outside_by(const double (&weights)[4]) const {
      double farthest = -weights[0] / norm(rows[0] + rows[1] + rows[2]);
      RT_UNROLL
      for (int i = 0; i < 3; ++i) farthest = max(farthest, -weights[i + 1] / norm(rows[i]));
      return farthest;
    }
  };

  /// The cubic through t^2 and its gradient 2 t p at the corners: Hermite's along each edge, and exact for a
  /// quadratic, as t^2 is wherever the velocity is constant.
  RT_INLINE double time(const FrontRays& rays, const double (&w)[4]) const {
    double squared = 0;
    RT_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Corner& from = corners[i];
      const Vec<double, 3> gradient = 2 * from.t * vec_cast<double>(rays.points[from.point].slowness);
      squared += w[i] * square(from.t);
      RT_UNROLL
      for (int j = 0; j < 4; ++j) {
        if (j == i) continue;
        const double excess =
            dot(gradient, corners[j].position - from.position) - (square(corners[j].t) - square(from.t));
        squared += w[i] * w[j] * excess * (1 + w[i] - w[j]) / 2;
      }
    }
    return sqrt(max(squared, 0.0));
  }

  RT_INLINE Vec<double, 3> slowness(const FrontRays& rays, const double (&w)[4]) const {
    Vec<double, 3> sum = {};
    RT_UNROLL
    for (int i = 0; i < 4; ++i) sum = sum + w[i] * vec_cast<double>(rays.points[corners[i].point].slowness);
    return sum;
  }

  RT_INLINE Vec<double, 3> ray_slowness(const FrontRays& rays, const double (&w)[4]) const {
    Vec<double, 3> sum = {};
    RT_UNROLL
    for (int i = 0; i < 4; ++i) sum = sum + w[i] * vec_cast<double>(rays.ray_slowness(corners[i].point));
    return sum;
  }

  RT_INLINE Vec<double, 3> place(const double (&w)[4]) const {
    Vec<double, 3> sum = {};
    RT_UNROLL
    for (int i = 0; i < 4; ++i) sum = sum + w[i] * corners[i].position;
    return sum;
  }

  /// How far a leg has been continued past the edge of its layer, or before it, to get to a place.
  RT_INLINE double time_past_edge(const FrontRays& rays, const double (&w)[4]) const {
    double sum = 0;
    RT_UNROLL
    for (int i = 0; i < 4; ++i) sum += w[i] * abs(corners[i].t - rays.points[corners[i].point].t);
    return sum;
  }

  /// The greatest angle between the tube's rays, in radians.
  RT_INLINE double opening(const FrontRays& rays) const {
    Vec<float, 3> directions[3];
    RT_UNROLL
    for (int i = 0; i < 3; ++i) directions[i] = normalised(rays.ray_slowness(corners[i].point));
    return max(norm(directions[0] - directions[1]),
               max(norm(directions[1] - directions[2]), norm(directions[2] - directions[0])));
  }

  /// The weights of the tube's three rays. Each corner counts by its time, as the tube opens from the shot.
  RT_INLINE Vec<double, 3> shares(const double (&w)[4]) const {
    Vec<double, 3> share;
    RT_UNROLL
    for (int i = 0; i < 3; ++i) share[i] = w[i] * corners[i].t + (i == advancing ? w[3] * corners[3].t : 0);
    return share / sum_of(share);
  }

  RT_INLINE Vec<double, 3> take_off(const FrontRays& rays, const Vec<double, 3>& share) const {
    Vec<double, 3> sum = {};
    RT_UNROLL
    for (int i = 0; i < 3; ++i) sum = sum + share[i] * rays.take_offs[FrontRays::slot_of(corners[i].point)];
    return normalised(sum);
  }

 private:
  template <class Pick>
  RT_INLINE Vec<double, 3> bound(Pick pick) const {
    return per_axis([&](double a, double b, double c, double d)
                        RT_LAMBDA { return pick(pick(a, b), pick(c, d)); },
                    corners[0].position, corners[1].position, corners[2].position, corners[3].position);
  }
};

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

}  // namespace raytrace::kernels
