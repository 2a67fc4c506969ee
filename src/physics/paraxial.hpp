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

}  // namespace raytrace::physics
