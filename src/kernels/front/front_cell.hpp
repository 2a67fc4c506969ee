#pragma once

#include "kernels/front/front_point.hpp"

namespace raytrace::kernels {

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

}  // namespace raytrace::kernels
