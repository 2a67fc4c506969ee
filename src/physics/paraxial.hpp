#pragma once

#include "math/dual.hpp"
#include "physics/launch.hpp"
#include "physics/state.hpp"

/// Dynamic ray tracing in space, for amplitudes.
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

  RT_INLINE Kinematic<N, 3> central() const { return {position, slowness}; }

  /// A length. `lever` turns a slowness into one.
  RT_INLINE N paraxial_size(const N& lever) const {
    return taxicab_norm(variations[0].position) + taxicab_norm(variations[1].position) +
           lever * (taxicab_norm(variations[0].slowness) + taxicab_norm(variations[1].slowness));
  }

  /// The ray tube's cross-section per solid angle of take-off. Its sign changes at a caustic or a reflection.
  RT_INLINE N tube_area() const {
    return dot(cross(variations[0].position, variations[1].position), slowness) / norm(slowness);
  }
};

template <class N>
RT_INLINE Kinematic<Dual<N>, 3> varied(const Kinematic<N, 3>& ray, const Kinematic<N, 3>& by) {
  return {varied(ray.position, by.position), varied(ray.slowness, by.slowness)};
}

/// The paraxial equations of any law: its ray equations, differentiated.
template <class Law, class N, class Rock>
RT_INLINE Paraxial<N> paraxial_rate(const Paraxial<N>& ray, const Rock& rock) {
  const Kinematic<N, 3> central = Law::rate(ray.central(), rock);
  const auto rate_of = [&](const Kinematic<N, 3>& variation) RT_LAMBDA {
    const auto rate = Law::rate(varied(ray.central(), variation), varied(rock, variation.position));
    return Kinematic<N, 3>{change_of(rate.position), change_of(rate.slowness)};
  };
  const N turning = dot(ray.polarisation, central.slowness) / squared_norm(ray.slowness);
  return {central.position,
          central.slowness,
          {rate_of(ray.variations[0]), rate_of(ray.variations[1])},
          -turning * ray.slowness};
}

/// The caustics between two nearby places of one leg: 1 where the tube's area changes sign, and 2 where both
/// its widths do, as at a point focus (Cerveny, Seismic Ray Theory, 4.12).
template <class N>
RT_INLINE N caustics_between(const Paraxial<N>& early, const Paraxial<N>& late) {
  const auto area = [&](const Paraxial<N>& a, const Paraxial<N>& b) RT_LAMBDA {
    return dot(cross(a.variations[0].position, b.variations[1].position), early.slowness);
  };
  const N before = area(early, early);
  return select(before * area(late, late) < N(0), N(1),
                select(before * (area(early, late) + area(late, early)) < N(0), N(2), N(0)));
}

/// The same within a step, up to its end or its hit.
template <class Step>
RT_INLINE auto caustics_in(const Step& step) {
  return caustics_between(step.start, step.at(step.share_at(step.end_time)));
}

}  // namespace raytrace::physics
