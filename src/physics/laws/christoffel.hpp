#pragma once

#include "math/number.hpp"

namespace raytrace::physics {

/// The shape of one wave's slowness sheet in transversely isotropic rock, in Thomsen's (1986) terms. SH has
/// the sheet of a P wave with vs for vp, no shear, and gamma for both epsilon and delta.
template <class N>
struct Thomsen {
  N shear;  ///< (vs / vp)^2 along the axis; 0 in the acoustic approximation
  N epsilon, delta;
  N sign;  ///< +1 for P, and -1 for SV

  /// (c13 + c44)^2 / c33^2
  RT_INLINE N coupling() const { return (N(1) - shear) * (N(1) - shear + (delta + delta)); }
};

/// An eigenvalue of the Christoffel matrix over vp^2, and its derivatives. With a and b the squares of the
/// slowness along and across the axis, and f = 1 - shear (Tsvankin, 1996):
///
///     g = shear (a + b) + (A + B + sign R) / 2
///     A = (f + 2 epsilon) b,   B = f a,   R^2 = (A - B)^2 + 4 f (f + 2 delta) a b
///
/// vp^2 g is the squared phase speed for a unit vector, and 1 for the slowness of a wave. What a caller
/// leaves unread is optimised away.
template <class N>
struct Christoffel {
  N by_along, by_across;  ///< dg/da and dg/db: also the axes of the ellipse that touches the sheet there
  N by_epsilon, by_delta, by_shear;
  N value;

  RT_INLINE Christoffel(const Thomsen<N>& rock, const N& a, const N& b) {
    const N half = N(0.5), one = N(1);
    const N f = one - rock.shear, across = f + (rock.epsilon + rock.epsilon);
    const N coupling = rock.coupling(), ab = a * b;
    const N difference = across * b - f * a;
    const N per_root = rock.sign * reciprocal_root(N(difference * difference + N(4) * coupling * ab));
    // The shares of the motion's energy that are across and along the axis.
    const N in_across = half + half * difference * per_root, in_along = one - in_across;
    by_along = rock.shear + f * in_along + coupling * per_root * b;
    by_across = rock.shear + across * in_across + coupling * per_root * a;
    by_epsilon = (b + b) * in_across;
    by_delta = (f + f) * ab * per_root;
    by_shear = a * in_across + b * in_along - (f + rock.delta) * (ab + ab) * per_root;
    value = a * by_along + b * by_across;
  }
};

/// A Thomsen parameter under this is the rounding of a float32 grid's zero.
inline constexpr double least_anisotropy = 1e-6;

/// From Alkhalifah and Tsvankin's (1995) eta. It takes numbers, or samples of fields.
template <class Value>
RT_INLINE Value epsilon_of(const Value& eta, const Value& delta) {
  return delta + eta + (eta + eta) * delta;
}

}  // namespace raytrace::physics
