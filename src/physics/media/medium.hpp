#pragma once

#include <concepts>

#include "physics/integrate/rk4.hpp"
#include "physics/launch.hpp"
#include "physics/laws/law.hpp"
#include "physics/media/hit.hpp"
#include "physics/ray.hpp"

namespace raytrace::physics {

/// A medium: where the rock is and where it ends, as a view that a kernel takes by value. It owns the law of
/// its rock. `Route` extends physics::Route with the accessors of OneLegRoute. `Local<N>` is what the medium
/// keeps at hand from step to step, in numbers of one type; `routes` has a route for each lane.
template <class M, class T = typename M::Real, int D = M::Law::dimension, class State = Kinematic<T, D>>
concept Medium = Law<typename M::Law> &&
    requires(const M medium, typename M::Route route, const typename M::Route* routes,
             typename M::template Local<T> local, Vec<T, D> position, State state, Step<State> step, T time,
             const Rk4<T> stepper, Ray<State, typename Rk4<T>::template Clock<T>, typename M::Route> ray) {
  /// The cost of a step against the cheapest medium's, and a length that no sound step exceeds.
  { M::step_cost } -> std::convertible_to<int>;
  { medium.longest_step } -> std::convertible_to<T>;
  /// Whether neighbouring rays gain from starting together, as they do if they share cells.
  { medium.favours_lockstep() } -> std::same_as<bool>;

  /// The route of a ray that leaves in some direction, and the rock at one point of a route.
  { medium.begin(Launch<D>(), Vec<double, D>()) } -> std::same_as<typename M::Route>;
  { medium.rock_at(route, position) } -> std::same_as<typename M::Law::template Rock<T>>;

  /// Smooth steps, for a packet too. is_clear is true only where an accepted step certainly meets nothing.
  { medium.locate(route, position) } -> std::same_as<decltype(local)>;
  { medium.rate(local, routes, state, Stage::later) } -> std::same_as<State>;
  { medium.is_clear(local, routes, step, bool{}) } -> std::same_as<bool>;

  /// Careful steps, for one ray and any stepper. `step_to_hit` makes a step of at most some time, and finds
  /// the first boundary on it. `meet` deals with that once the ray has spent some time getting there, and
  /// says whether a new leg begins.
  { medium.step_to_hit(stepper, ray, time, step) } -> std::same_as<Hit<T>>;
  { medium.meet(Boundary(), step, time, state, route) } -> std::same_as<bool>;
};

}  // namespace raytrace::physics
