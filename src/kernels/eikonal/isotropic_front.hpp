#pragma once

#include "kernels/eikonal/cut_lattice.hpp"
#include "kernels/eikonal/paces.hpp"
#include "kernels/eikonal/upwind.hpp"

namespace raytrace::kernels {

/// The wave on a face, seen from a point that it is to reach. Only the numbers of type N differ by source.
template <class N, int D, class Length = ScalarOf<N>>
struct FaceWave {
  Vec<Length, D> corners[D];  ///< from the point
  float slownesses[D];
  N times[D];
  N distances[D];  ///< from the source
};

/// The quickest straight path from a face to a point.
template <class N, int D>
struct FacePath {
  Vec<N, D> foot;  ///< where it starts, from the point
  N start_time, end_time;
};

/// All that the eikonal solver knows of the wave law: abs(grad t) = slowness, and a ray runs along grad t.
template <int D>
struct IsotropicFront {
  static constexpr int dimension = D;
  static constexpr bool isotropic = true;

  RT_INLINE static double time_along(const Vec<double, D>& path, const Rock<D>& rock) {
    return rock.slowness * norm(path);
  }

  RT_INLINE static Vec<double, D> ray_direction(const Vec<double, D>& time_gradient,
                                                const Rock<D>& /*rock*/) {
    return normalised(time_gradient);
  }

  /// A plain node's pace, by upwind differences of second order, of whichever factor of the time is the
  /// smoother. pace_beside(axis, steps) is that of the node so many steps on, from -2 to 2. The lanes of N
  /// may hold one node for several sources, or several nodes; sheet_of(lane) is each one's.
  template <class N, class Slowness, class SheetOf, class PaceBeside>
  RT_INLINE static N plain_pace(const CutLattice<D>& lattice, const Vec<N, D>& from_source,
                                const Slowness& own, SheetOf /*sheet_of*/, PaceBeside pace_beside) {
    using Upwind = UpwindSide<N>;
    const Vec<float, D>& spacing = lattice.shape.spacing;
    const N r2 = squared_norm(from_source);

    Vec<Upwind, D> sides;
    N reference = unreached;  // solving for the difference from it keeps float32's digits
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      // Upwind is the side whose first-order derivative is the first to turn positive as the node's pace
      // rises.
      const N &offset = from_source[axis], cells = r2 * (1 / spacing[axis]);
      const N before = pace_beside(axis, -1), after = pace_beside(axis, 1);
      const MaskOf<N> forward = before * (cells - offset) < after * (cells + offset);
      sides[axis] = Upwind::of(select(forward, before, after),
                               select(forward, pace_beside(axis, -2), pace_beside(axis, 2)),
                               select(forward, offset, -offset), cells);
      reference = min(sides[axis].near, reference);
    }
    const N slowness = own;
    const auto of_pace = [&](const Upwind& side) RT_LAMBDA { return side.by_pace(reference); };
    const auto of_delay = [&](const Upwind& side, float size) RT_LAMBDA {
      return side.by_delay(reference, min(reference, slowness), r2, size);
    };
    const MaskOf<N> held_up = reference > lattice.held_up_pace * slowness;
    N change = 0;
    if (any(!held_up)) change = solve(per_axis(of_pace, sides), own, r2);
    if (any(held_up)) change = select(held_up, solve(per_axis(of_delay, sides, spacing), own, r2), change);
    const N pace = reference + change;
    return select(is_reached(reference) && pace > N(0), pace, N(unreached));
  }

  /// The change that makes the sum of max(derivative, 0)^2 equal (slowness * distance)^2: Godunov's scheme.
  template <class N, class Slowness>
  RT_INLINE static N solve(Vec<Derivative<N>, D> derivatives, const Slowness& slowness,
                           const N& squared_distance) {
    const N wanted = (slowness * slowness) * squared_distance;
    const auto lead = [&](int a, int b) RT_LAMBDA {  // b's derivative where a's is 0, times a's gain
      return derivatives[b].value * derivatives[a].gain - derivatives[a].value * derivatives[b].gain;
    };
    // An axis is downwind if the others fill the sum before its own derivative has risen to 0.
    MaskOf<N> upwind[D];
    RT_UNROLL
    for (int a = 0; a < D; ++a) {
      N others = square(max(lead(a, (a + 1) % D), N(0)));
      if constexpr (D == 3) others += square(max(lead(a, (a + 2) % D), N(0)));
      upwind[a] = others < wanted * square(derivatives[a].gain);
    }
    Vec<N, D> gains, values;
    RT_UNROLL
    for (int a = 0; a < D; ++a) {
      gains[a] = derivatives[a].gain = select(upwind[a], derivatives[a].gain, N(0));
      values[a] = derivatives[a].value = select(upwind[a], derivatives[a].value, N(0));
    }
    // By Lagrange's identity the discriminant needs no difference of large numbers.
    N leads = square(lead(0, 1));
    if constexpr (D == 3) leads += square(lead(1, 2)) + square(lead(2, 0));
    const N gain = squared_norm(gains);
    return (sqrt(max(gain * wanted - leads, N(0))) - dot(gains, values)) / gain;
  }

  /// Fermat's principle, for a point in this rock that lies `from_source`, at `distance`.
  /// The time is linear across the face but for the sag of a sphere about the source, so the path is exact
  /// for the direct wave in constant rock.
  template <class N, class Length>
  RT_INLINE static FacePath<N, D> quickest(const FaceWave<N, D, Length>& wave, const Rock<D>& rock,
                                           const Vec<N, D>& from_source, const N& distance) {
    using T = ScalarOf<N>;
    const float slowness = rock.slowness;
    T face_slowness = 0;
    N time_sum = 0, distance_sum = 0;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      face_slowness += wave.slownesses[i] * (T(1) / D);
      time_sum += wave.times[i];
      distance_sum += wave.distances[i];
    }
    // No front about the source is curved by more than its own slowness allows.
    const N sphere = min(time_sum / distance_sum, N(face_slowness));
    const Vec<N, D> outward = (T(1) / distance) * from_source;
    N plane[D];  // the times of the plane wave that touches the front on its way to the point
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      const N tangent = dot(outward, vec_cast<N>(wave.corners[i]));
      plane[i] = wave.times[i] - sphere * (wave.distances[i] - distance - tangent);
    }

    N weights[D];
    foot_weights(wave.corners, plane, Length((slowness + face_slowness) / 2), weights);
    FacePath<N, D> path = {weights[0] * vec_cast<N>(wave.corners[0]), 0, 0};
    N chord = 0, foot_slowness = 0;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      if (i > 0) path.foot = path.foot + weights[i] * vec_cast<N>(wave.corners[i]);
      path.start_time += weights[i] * wave.times[i];
      chord += weights[i] * wave.distances[i];
      foot_slowness += weights[i] * T(wave.slownesses[i]);
    }
    path.start_time -= sphere * (chord - norm(from_source + path.foot));
    path.end_time = path.start_time + T(0.5) * (foot_slowness + T(slowness)) * norm(path.foot);
    return path;
  }

  /// A time that the quickest path cannot beat, for a fraction of its cost. The front is nowhere ahead of the
  /// plane that touches it, and no path is shorter than its part along the way to the face's middle, so the
  /// bound is linear across the face and least at a corner. In other rock a plane wave may take `pace` times
  /// as long along that way, and the front may sag `sag` times as much.
  template <class N>
  RT_INLINE static N soonest(const FaceWave<N, D>& wave, const Rock<D>& rock, const Vec<N, D>& from_source,
                             const N& distance, float pace = 1, float sag = 1) {
    using T = ScalarOf<N>;
    Vec<T, D> middle = wave.corners[0];
    T least = wave.slownesses[0], greatest = wave.slownesses[0];
    RT_UNROLL
    for (int i = 1; i < D; ++i) {
      middle = middle + wave.corners[i];
      least = min(wave.slownesses[i], least);
      greatest = max(wave.slownesses[i], greatest);
    }
    greatest *= sag;
    const Vec<T, D> way = (pace * (least + rock.slowness) / (2 * norm(middle))) * middle;
    const Vec<N, D> lean = vec_cast<N>(way) + (greatest / distance) * from_source;
    N time = huge<T>;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      const N ahead = greatest * (wave.distances[i] - distance);
      time = min(wave.times[i] - ahead + dot(lean, vec_cast<N>(wave.corners[i])), time);
    }
    return time;
  }

 private:
  /// Stands for 0 under a root that divides: a wave that is slower along a face than in the rock beside it
  /// then comes from the face's earliest edge.
  static constexpr float grazing = 1e-20F;

  /// Snell's law: the share of the way from a to b at which a plane wave leaves for the origin.
  template <class N, class T>
  RT_INLINE static N share_of_side(const Vec<T, D>& a, const Vec<T, D>& b, const N& rise, T slowness) {
    const Vec<T, D> side = b - a;
    const T squared = squared_norm(side);
    const T nearest = -dot(a, side) / squared;
    const T height = sqrt(squared_norm(a + nearest * side) / squared);
    const N normal = sqrt(max(N(slowness * slowness * squared) - rise * rise, N(float{grazing})));
    return saturate(N(nearest) - height * rise / normal);
  }

  template <class N, class T>
  RT_INLINE static void foot_weights(const Vec<T, D> (&corners)[D], const N (&times)[D], T slowness,
                                     N (&weights)[D]) {
    if constexpr (D == 2) {
      weights[1] = share_of_side(corners[0], corners[1], times[1] - times[0], slowness);
      weights[0] = N(1) - weights[1];
    } else {
      const MaskOf<N> inside = weights_in_plane(corners, times, slowness, weights);
      N least = huge<ScalarOf<N>>;
      RT_UNROLL
      for (int a = 0; a < 3; ++a) {
        const int b = (a + 1) % 3;
        const N share = share_of_side(corners[a], corners[b], times[b] - times[a], slowness);
        const Vec<N, D> foot = vec_cast<N>(corners[a]) + share * vec_cast<N>(corners[b] - corners[a]);
        const N time = (N(1) - share) * times[a] + share * times[b] + slowness * norm(foot);
        const MaskOf<N> better = !inside && time < least;
        least = min(time, least);
        weights[a] = select(better, N(1) - share, weights[a]);
        weights[b] = select(better, share, weights[b]);
        weights[(a + 2) % 3] = select(better, N(0), weights[(a + 2) % 3]);
      }
    }
  }

  /// The same law in a triangle's plane. False where the foot is outside the triangle.
  template <class N, class T>
  RT_INLINE static MaskOf<N> weights_in_plane(const Vec<T, D> (&corners)[D], const N (&times)[D], T slowness,
                                              N (&weights)[D]) {
    const Vec<T, D> u = corners[1] - corners[0], v = corners[2] - corners[0];
    const T uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), per_area = T(1) / (uu * vv - uv * uv);
    // The vector in the plane that has these products with u and v, as multiples of u and v.
    const auto in_plane = [&](const auto& with_u, const auto& with_v) RT_LAMBDA {
      return Vec<std::decay_t<decltype(with_u)>, 2>(per_area * (vv * with_u - uv * with_v),
                                                    per_area * (uu * with_v - uv * with_u));
    };
    const Vec<T, 2> nearest = in_plane(-dot(corners[0], u), -dot(corners[0], v));
    const T height = norm(corners[0] + nearest[0] * u + nearest[1] * v);
    const Vec<N, 2> rises = {times[1] - times[0], times[2] - times[0]};
    const Vec<N, 2> gradient = in_plane(rises[0], rises[1]);
    const N normal_squared = N(slowness * slowness) - dot(gradient, rises);
    const N lean = height / sqrt(max(normal_squared, N(float{grazing})));
    weights[1] = N(nearest[0]) - lean * gradient[0];
    weights[2] = N(nearest[1]) - lean * gradient[1];
    weights[0] = N(1) - weights[1] - weights[2];
    return normal_squared > N(0) && min(weights[0], min(weights[1], weights[2])) >= N(0);
  }
};

}  // namespace raytrace::kernels
