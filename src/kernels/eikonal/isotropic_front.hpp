#pragma once

#include "kernels/eikonal/upwind.hpp"
#include "math/vec.hpp"

namespace raytrace::kernels {

/// The wave on a face, seen from a point that it is to reach. Only `times` and `distances` differ by source.
template <class N, class Rock, int D>
struct FaceWave {
  Vec<ScalarOf<N>, D> corners[D];  ///< from the point
  Rock rocks[D];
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
  using Rock = float;  ///< the slowness; 0 where the wave cannot go

  RT_INLINE static bool is_passable(Rock slowness) { return slowness > 0; }
  /// `Rocks` is a Rock, or one for each lane of a packet.
  template <class Rocks>
  RT_INLINE static Rocks greatest_slowness(const Rocks& slowness) {
    return slowness;
  }

  template <class N>
  RT_INLINE static N time_along(const Vec<N, D>& path, Rock slowness) {
    return slowness * norm(path);
  }

  template <class T>
  RT_INLINE static Vec<T, D> ray_direction(const Vec<T, D>& time_gradient) {
    return normalised(time_gradient);
  }

  /// The change that makes the sum of max(derivative, 0)^2 equal (slowness * distance)^2: Godunov's scheme.
  template <class N, class Rocks>
  RT_INLINE static N solve(Vec<Derivative<N>, D> derivatives, const Rocks& slowness,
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

  /// Fermat's principle, for a point in rock of this slowness that lies `from_source`, at `distance`.
  /// The time is linear across the face but for the sag of a sphere about the source, so the path is exact
  /// for the direct wave in constant rock.
  template <class N>
  RT_INLINE static FacePath<N, D> quickest(const FaceWave<N, Rock, D>& wave, Rock slowness,
                                           const Vec<N, D>& from_source, const N& distance) {
    using T = ScalarOf<N>;
    T face_slowness = 0;
    N time_sum = 0, distance_sum = 0;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      face_slowness += wave.rocks[i] * (T(1) / D);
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
    foot_weights(wave.corners, plane, (slowness + face_slowness) / 2, weights);
    FacePath<N, D> path = {weights[0] * vec_cast<N>(wave.corners[0]), 0, 0};
    N chord = 0, foot_slowness = 0;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      if (i > 0) path.foot = path.foot + weights[i] * vec_cast<N>(wave.corners[i]);
      path.start_time += weights[i] * wave.times[i];
      chord += weights[i] * wave.distances[i];
      foot_slowness += weights[i] * T(wave.rocks[i]);
    }
    path.start_time -= sphere * (chord - norm(from_source + path.foot));
    path.end_time = path.start_time + T(0.5) * (foot_slowness + T(slowness)) * norm(path.foot);
    return path;
  }

  /// A time that the quickest path cannot beat, for a fraction of its cost. The front is nowhere ahead of the
  /// plane that touches it, and no path is shorter than its part along the way to the face's middle, so the
  /// bound is linear across the face and least at a corner.
  template <class N>
  RT_INLINE static N soonest(const FaceWave<N, Rock, D>& wave, Rock slowness, const Vec<N, D>& from_source,
                             const N& distance) {
    using T = ScalarOf<N>;
    Vec<T, D> middle = wave.corners[0];
    T least = wave.rocks[0], greatest = wave.rocks[0];
    RT_UNROLL
    for (int i = 1; i < D; ++i) {
      middle = middle + wave.corners[i];
      least = min(wave.rocks[i], least);
      greatest = max(wave.rocks[i], greatest);
    }
    const Vec<T, D> way = ((least + slowness) / (2 * norm(middle))) * middle;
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
    const N normal = sqrt(max(N(slowness * slowness * squared) - rise * rise, N(T{grazing})));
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
      N least = huge<T>;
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
    const T uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), per_area = 1 / (uu * vv - uv * uv);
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
    const N lean = height / sqrt(max(normal_squared, N(T{grazing})));
    weights[1] = N(nearest[0]) - lean * gradient[0];
    weights[2] = N(nearest[1]) - lean * gradient[1];
    weights[0] = N(1) - weights[1] - weights[2];
    return normal_squared > N(0) && min(weights[0], min(weights[1], weights[2])) >= N(0);
  }
};

}  // namespace raytrace::kernels
