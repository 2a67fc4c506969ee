#pragma once

#include "physics/media/box.hpp"
#include "physics/media/layered3d/boundaries.hpp"
#include "physics/media/layered3d/held_volume.hpp"
#include "physics/media/layered3d/surface_hit.hpp"
#include "physics/media/medium.hpp"
#include "physics/media/turning_point.hpp"

namespace raytrace::physics {

/// The general medium in space: any layers, volumes, waves and phases.
template <RefractingLaw L, class T>
struct LayeredMedium3d {
  using Law = L;
  using Real = T;
  using Route = LayeredRoute3d<T>;
  static constexpr int step_cost = 8 * L::parameters;

  template <class N>
  using Held = HeldRock<L, N, HeldVolume<N>>;

  template <class N>
  struct Local {
    Held<N> rock;
    N ceiling, floor;  ///< the depths of the level boundaries above and below
    N clearance;       ///< a gap that surely is left to the others, straight up or down
    N steepest;        ///< of those others
    N must_turn;       ///< 1 while the ray's next event is to turn in this layer
  };

  Layers3d<T> earth;
  T longest_step;
  ParameterSet grids;  ///< those that are not linear in some layer that rays are traced through

  RT_INLINE static bool favours_lockstep() { return false; }

  RT_INLINE Route begin(const Launch<3>& launch, const Vec<double, 3>& direction) const {
    Route route;
    route.follow(earth.phases[launch.phase], launch.events_taken);
    route.in_formation = launch.layer;
    if constexpr (!L::isotropic)
      route.displacement.first.re =
          source_strength<L>(earth.layers[launch.layer], route.as_wave, launch.position, direction);
    return route;
  }

  RT_INLINE auto rock_at(const Route& route, const Vec<T, 3>& position) const {
    return rock_of<L>(earth.layers[route.in_formation], route.as_wave, position);
  }

  RT_INLINE Local<T> locate(const Route& route, const Vec<T, 3>& position) const {
    Local<T> local = {held_at(route, position), 0, earth.size.z, 0, 0, route.must_turn_here() ? T(1) : T(0)};
    for_each_top(route, [&](const Surface<T>& top, T side) RT_LAMBDA {
      local.steepest = max(local.steepest, top.steepest);
      if (top.is_level() && side > 0) local.ceiling = max(local.ceiling, top.deepest);
      if (top.is_level() && side < 0) local.floor = min(local.floor, top.deepest);
    });
    if (route.seeks_reflector())
      local.steepest = max(local.steepest, earth.reflectors[route.event->reflector].surface.steepest);
    return local;
  }

  template <class N, class State>
  RT_INLINE State rate(Local<N>& local, const Route* routes, const State& state, Stage /*stage*/) const {
    return held_rate(*this, local.rock, routes, state);
  }

  template <class N>
  RT_INLINE auto rock_in(Held<N>& held, const Route* routes, const Vec<N, 3>& position) const {
    Sample<N, 3> samples[L::parameters];
    RT_ROLLED
    for (int k = 0; k < L::parameters; ++k) {
      HeldVolume<N>& field = held.fields[k];
      if (grids.has(k)) {
        for_each_lane(!field.cell.lanes_held(position, field.reach), [&](int i) RT_LAMBDA {
          if constexpr (is_packet<N>) {
            field.take_cell(i, field_of(routes[i], k), position);
          } else {
            field.take_cell(field_of(routes[i], k), position);
          }
        });
      }
      samples[k] = field.sample(position, grids.has(k));
    }
    return L::rock([&](int k) RT_LAMBDA { return samples[k]; }, held.form);
  }

  /// The clearance is measured again only once it is used up. It is used up twice as fast as a gap can close,
  /// so the answer is always that of a fresh measure, whenever the ray was last located.
  template <class N, class State>
  RT_INLINE MaskOf<N> is_clear(Local<N>& local, const Route* routes, const Step<State>& step,
                               const MaskOf<N>& accepted) const {
    const MaskOf<N> turns = both(local.must_turn > N(0), may_turn<L>(step));
    const MaskOf<N> clear = both(both(stays_within_sides(step, earth.size, earth.slack),
                                      stays_between(step, 2, local.ceiling, local.floor, N(earth.slack))),
                                 !turns);
    const Vec<N, 3>& change = step.change.position;
    const Vec<N, 3> sag = step.sag();
    const N closing =
        abs(change.z) + sag.z + local.steepest * (abs(change.x) + sag.x + abs(change.y) + sag.y);
    for_each_lane(both(both(accepted, clear), local.clearance <= closing), [&](int i) {
      set_lane<N>(local.clearance, i, clearance_at(routes[i], lane(step.start.position, i)));
    });
    const MaskOf<N> apart = local.clearance > closing;
    local.clearance = local.clearance - T(2) * closing;
    return both(clear, apart);
  }

  template <class Stepper, class Ray, class Step>
  RT_INLINE Hit<T> step_to_hit(const Stepper& stepper, Ray& ray, T duration, Step& step) const {
    Route& route = ray.route;
    route.crossed.begin_period(stepper.period(ray.clock));
    const auto gradient = [&]() RT_LAMBDA {
      return sample_by_call(field_of(route, 0), ray.state().position).gradient;
    };
    const auto equations = [&](const auto& state, Stage)
                               RT_LAMBDA { return rate_by_call<L>(rock_at(route, state.position), state); };
    step = take_step(stepper, ray.state(), min(duration, longest_careful_step(stepper, ray, gradient)),
                     equations);
    const T turn = route.must_turn_here() ? turning_share<L>(step, equations) : T{huge<T>};
    return first_hit(route, step, turn, stepper.time(ray.clock) == 0);
  }

  template <class Step, class State>
  RT_INLINE bool meet(Boundary boundary, const Step& step, T /*spent*/, State& state, Route& route) const {
    state.position.x = clamp(state.position.x, T(0), earth.size.x);
    state.position.y = clamp(state.position.y, T(0), earth.size.y);
    route.crossed.add(boundary);
    if (route.crossed.is_cornered(earth.count)) {
      route.status = Status::corner;
      return false;
    }
    switch (boundary) {
      case Boundary::turn:
        route.take_event();
        route.begin_leg(LegStart::turn, 0);
        return true;
      case Boundary::past_reflector:
        route.begin_leg(LegStart::turn, earth.reflectors[route.event->reflector].side_beyond(state.position));
        return true;
      case Boundary::reflector_above:
      case Boundary::reflector_below:
        return meet_reflector<Law>(earth, state, route, boundary == Boundary::reflector_below);
      case Boundary::above:
      case Boundary::below:
        return meet_interface<Law>(earth, state, route, boundary == Boundary::below, step.end_time == 0);
      default:
        route.status = leave_box(boundary, earth.size, state.position);
        return false;
    }
  }

 private:
  RT_INLINE const Volume<T>& field_of(const Route& route, int parameter) const {
    return L::field(earth.layers[route.in_formation], route.as_wave, parameter);
  }

  RT_INLINE Held<T> held_at(const Route& route, const Vec<T, 3>& position) const {
    Held<T> held;
    RT_ROLLED
    for (int k = 0; k < L::parameters; ++k)
      held.fields[k] = HeldVolume<T>::at(field_of(route, k), position, grids.has(k));
    held.form = L::template form<T>(earth.layers[route.in_formation], route.as_wave);
    return held;
  }

  /// Calls visit(top, side) for those that bound the ray's layer; `side` is +1 if the ray is below it.
  template <class Visit>
  RT_INLINE void for_each_top(const Route& route, Visit visit) const {
    const int layer = route.in_formation;
    for (int top = earth.layers[layer].first_bounding_top; top <= layer + 1; ++top)
      visit(earth.layers[top].top, top <= layer ? T(1) : T(-1));
  }

  RT_INLINE T clearance_at(const Route& route, const Vec<T, 3>& point) const {
    T least = huge<T>;
    for_each_top(route, [&](const Surface<T>& top, T side) RT_LAMBDA {
      if (!top.is_level()) least = min(least, side * (point.z - depth_under(top, point).value));
    });
    if (route.seeks_reflector()) {
      const Reflector3d<T>& reflector = earth.reflectors[route.event->reflector];
      // No less than the contact_height of a step from here.
      const T contact =
          earth.touch + 16 * epsilon<T> * (abs(point.z) + reflector.surface.steepest * taxicab_norm(point));
      least = min(least, abs(reflector.gap_at(point)) - 2 * contact);
    }
    return least;
  }

  /// A shot on a sloping top lies a rounding to one side of it, which must not decide what its rays do. One
  /// that heads out of its layer meets the top at once. One that heads into the layer that it is to turn in,
  /// and is rising already, has turned.
  RT_INLINE void consider_start(const Route& route, const Vec<T, 3>& shot, const Vec<T, 3>& direction,
                                Hit<T>& hit) const {
    constexpr T along_top = 16 * epsilon<T>;  // radians: the rounding of a direction and a normal
    for (int beneath = 0; beneath < 2; ++beneath) {
      const Sample<T, 2> depth = earth.start_of(route.in_formation + beneath, shot).depth;
      const T slope = norm(depth.gradient);
      if (slope == 0 ||
          abs(shot.z - depth.value) > earth.touching(shot) + 4 * epsilon<T> * slope * taxicab_norm(shot))
        continue;
      const T down = dot(direction, downward_normal(depth));
      if (beneath == 0 ? down < -along_top : down > along_top) {
        hit = {beneath == 0 ? Boundary::above : Boundary::below, 0};
      } else if (beneath == 0 && route.must_turn_here() && direction.z < 0) {
        hit = {Boundary::turn, 0};
      }
    }
  }

  /// A ray that follows a top (see CrossingCount) takes the rest of its step without it. The surface and the
  /// model's own edges always count.
  template <class Step>
  RT_INLINE Hit<T> first_hit(const Route& route, const Step& step, T turn, bool at_shot) const {
    const Vec<Cubic<T>, 3> path = step.position();
    Hit<T> hit;
    for_each_top(route, [&](const Surface<T>& top, T side) RT_LAMBDA {
      if (route.crossed.follows_top() && &top != &earth.layers[0].top) return;
      hit.consider(side > 0 ? Boundary::above : Boundary::below, surface_hit(top, side, path, earth.slack));
    });
    hit.consider(Boundary::above, first_closing(path.z, earth.slack));
    consider_floor_and_sides(path, earth.size, earth.slack, hit);
    hit.consider(Boundary::turn, turn);
    if (at_shot)
      consider_start(route, step.start.position,
                     normalised(L::ray_slowness(step.start.slowness, step.first_rate.position)), hit);
    if (route.seeks_reflector()) {
      const Reflector3d<T>& reflector = earth.reflectors[route.event->reflector];
      if (!consider_reflector(reflector, path, earth.touch, hit))
        consider_passing(reflector, path, earth.touch, hit);
    }
    return hit;
  }
};

}  // namespace raytrace::physics
