#pragma once

#include <concepts>

#include "math/sample.hpp"
#include "physics/scatter/interface_basis.hpp"
#include "physics/state.hpp"

namespace raytrace::physics {

/// A wave law: how rays move through one kind of rock. It knows nothing of where the rock is, and is written
/// for any number type. `Rock<N>` is what it reads at a point, made from `parameters` fields of the model.
template <class L, class N = double, int D = L::dimension>
concept Law = requires(const typename L::template Rock<N>& rock, const Kinematic<N, D>& state,
                       Vec<N, D> vector, Sample<N, D> (*parameter)(int index)) {
  { L::parameters } -> std::convertible_to<int>;
  { L::rock(parameter) } -> std::same_as<typename L::template Rock<N>>;

  /// The ray equations: d/dt of a state.
  { L::rate(state, rock) } -> std::same_as<Kinematic<N, D>>;
  /// Of a wavefront with this unit normal.
  { L::phase_speed(rock, vector) } -> std::same_as<N>;
  /// The slowness along the ray, U / abs(U)^2, from the wave's slowness and the ray's velocity U.
  { L::ray_slowness(state.slowness, vector) } -> std::same_as<Vec<N, D>>;
  /// abs(phase speed * abs(slowness) - 1), which is 0 on an exact ray.
  { L::drift(state.slowness, rock) } -> std::same_as<N>;
};

/// What Snell's law needs of an interface. In space that is its unit normal.
template <class N, int D>
using InterfaceAxes = std::conditional_t<D == 2, InterfaceBasis<N>, Vec<N, 3>>;

/// A law for media with interfaces. Snell's law turns a slowness from one rock to another, toward `side`
/// (+1 along the normal). It returns false, with the slowness unchanged, where no such wave exists.
template <class L, class N = double>
concept RefractingLaw = Law<L> &&
    requires(Vec<N, L::dimension> slowness, const InterfaceAxes<N, L::dimension>& basis,
             const typename L::template Rock<N>& rock, N side) {
  { L::refract(slowness, basis, rock, rock, side) } -> std::same_as<bool>;
};

}  // namespace raytrace::physics
