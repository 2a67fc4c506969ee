#pragma once

#include "physics/paraxial.hpp"

/// Counting caustics, in the plane and in space.
namespace raytrace::physics {

/// The KMAH index: the caustics that a ray has passed, which are the sign changes of Q within its legs. Where
/// the slowness sheet is concave, Q grows against P. A caustic there counts -1, and so does a source (Klimes,
/// 2010).
template <class N>
struct Kmah {
  N index, last_Q;

  template <class State>
  RT_INLINE static Kmah at_source(const State& ray, const State& rate) {
    return {N(rate.Q * ray.P < 0 ? -1 : 0), 0};
  }

  template <class State>
  RT_INLINE void update(const State& ray, bool anisotropic, const MaskOf<N>& lanes) {
    const N sense = anisotropic ? select(ray.Q * ray.P < N(0), N(-1), N(1)) : N(1);
    index += select(lanes && last_Q * ray.Q < N(0), sense, N(0));
    last_Q = select(lanes, ray.Q, last_Q);
  }

  /// With that of the width out of the plane, which is negative only by such a count.
  template <class State>
  RT_INLINE int whole(const State& ray) const {
    return static_cast<int>(index) - (ray.sigma < 0 ? 1 : 0);
  }

  /// A reflection turns Q round without a caustic.
  RT_INLINE void begin_leg() { last_Q = 0; }
};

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
