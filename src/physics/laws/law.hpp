#pragma once

#include <concepts>

#include "math/sample.hpp"
#include "physics/phase.hpp"
#include "physics/scatter/interface_basis.hpp"
#include "physics/state.hpp"

namespace raytrace::physics {

/// A wave law: how rays move through one kind of rock. It knows nothing of where the rock is, and is written
/// for any number type. `Rock<N>` is what it reads at a point, made from `parameters` fields of the model and
/// from a `Form<N>`, which says how the wave and the layer want them taken.
template <class L, class N = double, int D = L::dimension>
concept Law = requires(const typename L::template Rock<N>& rock, const Kinematic<N, D>& state,
                       Vec<N, D> vector, Sample<N, D> (*parameter)(int index),
                       typename L::template Form<N> form) {
  { L::parameters } -> std::convertible_to<int>;
  /// Whether a ray runs along its slowness.
  { L::isotropic } -> std::convertible_to<bool>;
  { L::rock(parameter, form) } -> std::same_as<typename L::template Rock<N>>;

  /// The ray equations: d/dt of a state.
  { L::rate(state, rock) } -> std::same_as<Kinematic<N, D>>;
  /// Of a wavefront with this unit normal.
  { L::phase_speed(rock, vector) } -> std::same_as<N>;
  /// The slowness along the ray, U / abs(U)^2, from the wave's slowness and the ray's velocity U.
  { L::ray_slowness(state.slowness, vector) } -> std::same_as<Vec<N, D>>;
  /// abs(phase speed * abs(slowness) - 1), which is 0 on an exact ray.
  { L::drift(state.slowness, rock) } -> std::same_as<N>;
};

template <class L, class Rock, class State>
static RT_RARE State rate_by_call(const Rock& rock, const State& state) {
  return L::rate(state, rock);
}

/// The ray equations where speed does not matter: at a boundary, say. One copy of an anisotropic law's then
/// serves all such places.
template <class L, class Rock, class State>
RT_INLINE State rate_in(const Rock& rock, const State& state) {
  if constexpr (L::isotropic) {
    return L::rate(state, rock);
  } else {
    return rate_by_call<L>(rock, state);
  }
}

/// The slowness along the ray of a wave that has this one.
template <class L, class Rock, class T, int D>
RT_INLINE Vec<T, D> ray_slowness_in(const Rock& rock, const Vec<T, D>& slowness) {
  return L::ray_slowness(slowness, rate_in<L>(rock, Kinematic<T, D>{{}, slowness}).position);
}

/// What Snell's law needs of an interface. In space that is its unit normal.
template <class N, int D>
using InterfaceAxes = std::conditional_t<D == 2, InterfaceBasis<N>, Vec<N, 3>>;

/// A law for media with interfaces. Snell's law turns a slowness from one rock to another, toward `side`
/// (+1 along the normal). It returns false, with the slowness unchanged, where no such wave exists.
/// `L::field(layer, wave, index)` and `L::form<T>(layer, wave)` pick what its rock is made from.
template <class L, class N = double>
concept RefractingLaw = Law<L> &&
    requires(Vec<N, L::dimension> slowness, const InterfaceAxes<N, L::dimension>& basis,
             const typename L::template Rock<N>& rock, N side) {
  { L::refract(slowness, basis, rock, rock, side) } -> std::same_as<bool>;
  /// Like rock, with this share of the speeds.
  { L::slowed(rock, side) } -> std::same_as<typename L::template Rock<N>>;
  /// The speed and the slowness of the wave whose ray runs along a unit vector.
  { L::ray_speed(rock, slowness) } -> std::same_as<N>;
  { L::slowness_toward(rock, slowness) } -> std::same_as<Vec<N, L::dimension>>;
};

/// The least cosine of incidence: at 0 itself a paraxial ray would be infinite, and no energy would cross.
inline constexpr double grazing_cosine = 1e-12;

}  // namespace raytrace::physics
