#pragma once

#include "physics/paraxial.hpp"
#include "physics/scatter/phase_matching.hpp"

/// What an interface does to a wave in space.
namespace raytrace::physics {

/// The plane of a ray and an interface's normal, in which P and SV move. SH moves across it.
struct PlaneOfIncidence {
  Vec<double, 3> normal;
  Vec<double, 3> along;  ///< the interface, the way that the wave travels

  /// At normal incidence any plane will do, and that of the polarisation is taken.
  RT_INLINE PlaneOfIncidence(const Vec<double, 3>& unit_normal, const Vec<double, 3>& slowness,
                             const Vec<double, 3>& polarisation)
      : normal(unit_normal) {
    constexpr double head_on = 1e-8;  // radians: nearer the normal than this, rounding picks the plane
    const auto tangential = [&](const Vec<double, 3>& v) { return v - dot(v, normal) * normal; };
    along = normalised(
        tangential(norm(tangential(slowness)) > head_on * norm(slowness) ? slowness : polarisation));
  }

  /// Aki and Richards' positive SV motion, whose part along the interface points the way the wave travels.
  RT_INLINE Vec<double, 3> sv_of(const Vec<double, 3>& direction) const {
    const double cosine = dot(direction, normal), sine = dot(direction, along);
    return abs(cosine) * along - (cosine < 0 ? -sine : sine) * normal;
  }

  RT_INLINE Vec<double, 3> sh() const { return cross(normal, along); }
};

/// The factors of one contact: from P or SV to P or SV, and from SH to SH.
struct Coefficients {
  Complex<double> in_plane, sh;

  /// `p` is the slowness along the interface.
  RT_INLINE static Coefficients of(const Elastic& here, const Elastic& beyond, double p, Wave incident,
                                   Wave outgoing, bool reflected) {
    return {p_sv_coefficient(here, beyond, p, incident, outgoing, reflected),
            sh_coefficient(here, beyond, p, reflected)};
  }
};

/// How a wave moves the ground. P moves it by `first` along the ray. S moves it by `first` along its ray's
/// polarisation, and by `second` along the ray's direction times that. In one vertical plane, `first` is the
/// product of physics::Scattering.
struct Displacement {
  Complex<double> first = {1, 0}, second = {0, 0};

  RT_INLINE double size() const { return sqrt(square(modulus(first)) + square(modulus(second))); }

  /// Takes the wave through a contact, from one unit direction to another, and gives it a new polarisation.
  /// A wave that keeps its name keeps both its parts. One that becomes SH, or ceases to be, keeps the part
  /// named.
  RT_INLINE void scatter(const Coefficients& factors, const PlaneOfIncidence& plane, Wave incident,
                         Wave outgoing, const Vec<double, 3>& from, const Vec<double, 3>& to,
                         Vec<double, 3>& polarisation) {
    Complex<double> in_plane = first, across = {0, 0};
    double hand = 1;  // keeps the sign of the polarisation where the wave stays S
    if (incident != Wave::p) {
      const Vec<double, 3> sv = plane.sv_of(from), other = cross(from, polarisation);
      in_plane = dot(polarisation, sv) * first + dot(other, sv) * second;
      across = dot(polarisation, plane.sh()) * first + dot(other, plane.sh()) * second;
      if (outgoing == incident && dot(polarisation, outgoing == Wave::s ? sv : plane.sh()) < 0) hand = -1;
    }
    const Complex<double> as_sv = in_plane * factors.in_plane, as_sh = across * factors.sh;
    const bool is_sh = outgoing == Wave::sh;
    polarisation = hand * (is_sh ? plane.sh() : plane.sv_of(to));
    first = hand * (is_sh ? as_sh : as_sv);
    second = {0, 0};
    if (outgoing == incident && outgoing != Wave::p)
      second = dot(cross(to, polarisation), is_sh ? plane.sv_of(to) : plane.sh()) * (is_sh ? as_sv : as_sh);
  }
};

/// Of a smooth boundary at one point, from its depth as a function on the map.
template <class N>
RT_INLINE Vec<N, 3> downward_normal(const Sample<N, 2>& depth) {
  return normalised(Vec<N, 3>(-depth.gradient[0], -depth.gradient[1], N(1)));
}

/// Snell's law for a ray, and for its paraxial rays if it has them. Each of those meets the boundary a little
/// earlier or later, is refracted there, and is taken back to the central ray's time. False if no wave
/// leaves.
template <RefractingLaw L, class T, RayState State, class Rock>
RT_INLINE bool leave_surface(State& ray, const Sample<T, 2>& depth, const Rock& before, const Rock& after,
                             T side) {
  const Kinematic<T, 3> incident = {ray.position, ray.slowness};
  const Vec<T, 3> normal = downward_normal(depth);
  if (!L::refract(ray.slowness, normal, before, after, side)) return false;
  if constexpr (State::dynamic) {
    const Kinematic<T, 3> coming = rate_in<L>(before, incident), going = rate_in<L>(after, ray.central());
    const T toward = dot(coming.position, normal);
    const T closing = std::copysign(max(abs(toward), T(grazing_cosine) * norm(coming.position)), toward);
    for (Kinematic<T, 3>& variation : ray.variations) {
      const T delay = -dot(variation.position, normal) / closing;
      const Kinematic<T, 3> there = variation + delay * coming;
      Vec<Dual<T>, 3> slowness = varied(incident.slowness, there.slowness);
      L::refract(slowness, downward_normal(varied(depth, on_map(there.position))),
                 varied(before, there.position), varied(after, there.position), side);
      variation = Kinematic<T, 3>{there.position, change_of(slowness)} - delay * going;
    }
  }
  return true;
}

}  // namespace raytrace::physics
