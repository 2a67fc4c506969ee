#pragma once

#include "math/sample.hpp"

namespace raytrace {

/// The sine and the cosine of a field of angles in degrees, for any number type.
template <class N, int D>
struct SineAndCosine {
  Sample<N, D> sine, cosine;

  RT_INLINE explicit SineAndCosine(const Sample<N, D>& degrees) {
    using T = ScalarOf<N>;
    constexpr int terms = 11;  // of Taylor's series, which then errs by 1e-18 at a right angle
    constexpr T per_degree = T(radians_per_degree);
    const N half =
        (degrees.value - T(360) * nearest_whole(N(degrees.value * T(1.0 / 360)))) * (per_degree / 2);
    N odd = 1, even = 1;
    RT_UNROLL
    for (int k = terms; k > 0; --k) {
      odd = T(1) - half * half * T(1.0 / (2 * k * (2 * k + 1))) * odd;
      even = T(1) - half * half * T(1.0 / (2 * k * (2 * k - 1))) * even;
    }
    const N s = T(2) * half * odd * even, c = T(1) - T(2) * square(N(half * odd));
    sine = composed(degrees, s, N(per_degree * c), N(-per_degree * per_degree * s));
    cosine = composed(degrees, c, N(-per_degree * s), N(-per_degree * per_degree * c));
  }
};

}  // namespace raytrace
