#pragma once

#include "math/dual.hpp"
#include "physics/launch.hpp"
#include "physics/state.hpp"

/// Dynamic ray tracing under any law, for amplitudes.
namespace raytrace::physics {

/// The two ways in which a take-off direction can turn. The first is that of an S source's motion: SV,
/// counted as Aki and Richards do at a flat interface, and toward +x straight down or up. A level ray counts
/// as going down. With the direction they make a right-handed frame.
struct TakeOffFrame {
  Vec<double, 3> axes[2];

  RT_INLINE explicit TakeOffFrame(const Vec<double, 3>& direction) {
    const double sine = norm(on_map(direction));
    const Vec<double, 2> heading = sine > aiming_noise ? on_map(direction) / sine : Vec<double, 2>(1, 0);
    const double way = direction.z < -aiming_noise ? -1 : 1;
    axes[0] = way * Vec<double, 3>(direction.z * heading[0], direction.z * heading[1],
                                   -dot(heading, on_map(direction)));
    axes[1] = cross(direction, axes[0]);
  }
};

/// A ray and two paraxial rays: how its position and slowness change, at a fixed time, for each radian that
/// the take-off direction turns along an axis of its TakeOffFrame.
template <class N>
struct Paraxial {
  using Number = N;
  template <class M>
  using In = Paraxial<M>;
  static constexpr int dimension = 3;
  static constexpr bool dynamic = true;

  Vec<N, 3> position, slowness;
  Kinematic<N, 3> variations[2];
  Vec<N, 3>
      polarisation;  ///< a unit vector across the ray that does not twist about it, as S motion does not

  RT_INLINE static Paraxial at_point_source(const Vec<N, 3>& source, const Vec<N, 3>& slowness,
                                            const N& phase_slowness) {
    const TakeOffFrame frame(slowness / phase_slowness);
    return {source,
            slowness,
            {{{}, phase_slowness * frame.axes[0]}, {{}, phase_slowness * frame.axes[1]}},
            frame.axes[0]};
  }

  template <class Function, class... States>
  RT_INLINE static Paraxial map(Function f, const States&... s) {
    return {per_axis(f, s.position...),
            per_axis(f, s.slowness...),
            {Kinematic<N, 3>::map(f, s.variations[0]...), Kinematic<N, 3>::map(f, s.variations[1]...)},
            per_axis(f, s.polarisation...)};
  }

  /// At a source: makes each paraxial ray's slowness that of a wave, where the sheet is not square to it.
  RT_INLINE void follow_sheet(const Vec<N, 3>& ray_velocity) {
    for (Kinematic<N, 3>& variation : variations)
      variation.slowness = variation.slowness - dot(ray_velocity, variation.slowness) * slowness;
  }

  RT_INLINE Kinematic<N, 3> central() const { return {position, slowness}; }

  /// The ray tube's area on the wavefront, per solid angle of take-off. Its sign changes at a caustic or a
  /// reflection.
  RT_INLINE N tube_area() const {
    return dot(cross(variations[0].position, variations[1].position), slowness) / norm(slowness);
  }
};

/// How a ray's rate changes with a variation of its state.
template <class Law, class N, int D, class Rock>
RT_INLINE Kinematic<N, D> rate_of_variation(const Kinematic<N, D>& ray, const Rock& rock,
                                            const Kinematic<N, D>& by) {
  const Kinematic<Dual<N>, D> moved = {varied(ray.position, by.position), varied(ray.slowness, by.slowness)};
  const Kinematic<Dual<N>, D> rate = Law::rate(moved, varied(rock, by.position));
  return {change_of(rate.position), change_of(rate.slowness)};
}

/// The equations of Q and P under any law. The paraxial ray's slowness also differs along the ray's, by the
/// share of it that keeps the Hamiltonian (Cerveny, Seismic Ray Theory, 4.2).
template <class Law, class N, class Rock>
RT_INLINE Dynamic<N> dynamic_rate(const Dynamic<N>& ray, const Rock& rock, const N& sigma_rate) {
  const Kinematic<N, 2> state = {ray.position, ray.slowness}, central = Law::rate(state, rock);
  const Vec<N, 2> along_front = normalised(Vec<N, 2>(ray.slowness.z, -ray.slowness.x));
  const N turning = dot(central.slowness, along_front);
  const N share = turning * ray.Q - dot(central.position, along_front) * ray.P;
  const Kinematic<N, 2> change = rate_of_variation<Law>(
      state, rock, Kinematic<N, 2>{ray.Q * along_front, ray.P * along_front + share * ray.slowness});
  return {central.position, central.slowness, dot(change.position, along_front),
          dot(change.slowness, along_front) - share * turning, sigma_rate};
}

/// The same in space: the law's ray equations, differentiated.
template <class Law, class N, class Rock>
RT_INLINE Paraxial<N> paraxial_rate(const Paraxial<N>& ray, const Rock& rock) {
  const Kinematic<N, 3> central = Law::rate(ray.central(), rock);
  const auto rate_of = [&](const Kinematic<N, 3>& variation)
                           RT_LAMBDA { return rate_of_variation<Law>(ray.central(), rock, variation); };
  const N turning = dot(ray.polarisation, central.slowness) / squared_norm(ray.slowness);
  return {central.position,
          central.slowness,
          {rate_of(ray.variations[0]), rate_of(ray.variations[1])},
          -turning * ray.slowness};
}

/// In how many directions across the wavefront the paraxial rays' offsets in one state go against their
/// slownesses in another: the negative eigenvalues of the matrix of their products.
template <class N>
RT_INLINE N opposed_directions(const Paraxial<N>& offsets, const Paraxial<N>& slownesses) {
  const auto product = [&](int i, int j) RT_LAMBDA {
    return dot(offsets.variations[i].position, slownesses.variations[j].slowness);
  };
  return select(product(0, 0) * product(1, 1) < product(0, 1) * product(1, 0), N(1),
                select(product(0, 0) + product(1, 1) < N(0), N(2), N(0)));
}

/// The caustics between two nearby places of one leg: 1 where the tube's area changes sign, and 2 where both
/// its widths do, as at a point focus (Cerveny, Seismic Ray Theory, 4.12). In anisotropic rock each has a
/// sign, as in Kmah.
template <class N>
RT_INLINE N caustics_between(const Paraxial<N>& early, const Paraxial<N>& late, bool anisotropic) {
  const auto area = [&](const Paraxial<N>& a, const Paraxial<N>& b) RT_LAMBDA {
    return dot(cross(a.variations[0].position, b.variations[1].position), early.slowness);
  };
  const N before = area(early, early);
  const N count = select(before * area(late, late) < N(0), N(1),
                         select(before * (area(early, late) + area(late, early)) < N(0), N(2), N(0)));
  if (!anisotropic) return count;
  return select(count > N(0), N(opposed_directions(early, late) - opposed_directions(late, late)), N(0));
}

/// The same within a step, up to its end or its hit.
template <class Step>
RT_INLINE auto caustics_in(const Step& step, bool anisotropic) {
  return caustics_between(step.start, step.at(step.share_at(step.end_time)), anisotropic);
}

}  // namespace raytrace::physics
