#pragma once

#include "physics/media/curve_hit.hpp"
#include "physics/media/layered/boundaries.hpp"
#include "physics/media/layered/core.hpp"
#include "physics/media/layered/held_field.hpp"
#include "physics/media/layered/held_interface.hpp"
#include "physics/media/medium.hpp"
#include "physics/media/turning_point.hpp"

namespace raytrace::physics {

/// The general medium in the plane: any layers, fields, waves and phases.
template <RefractingLaw L, class T>
struct LayeredMedium {
  using Law = L;
  using Real = T;
  using Route = LayeredRoute<T>;
  static constexpr int step_cost = 4 * L::parameters;

  template <class N>
  using Held = HeldRock<L, N, HeldField<N>>;

  template <class N>
  struct Local {
    Held<N> rock;
    HeldInterface<N> above, below;
    N left, right;
    N must_turn;     ///< 1 while the ray's next event is to turn in this layer
    N to_reflector;  ///< how far the ray can surely go before it meets the one that its next event names
  };

  Layers<T> earth;
  T longest_step;
  ParameterSet grids;      ///< those that are one in some block that rays are traced through
  ParameterSet constants;  ///< those that are so in every block
  bool has_wedges;

  RT_INLINE static bool favours_lockstep() { return false; }

  RT_INLINE Route begin(const Launch<2>& launch, const Vec<double, 2>& direction) const {
    Route route;
    route.follow(earth.phases[launch.phase], launch.events_taken);
    route.refractor.time_left = static_cast<T>(launch.refractor_time);
    route.refractor.leaves_grazing = launch.leaves_grazing;
    route.scattered = Scattering::at_shot(direction);
    const Vec<T, 2> source = vec_cast<T>(launch.position);
    route.enter(earth, launch.layer, source.x, direction.x < 0);
    if constexpr (!L::isotropic)
      route.scattered.product.re =
          source_strength<L>(earth.blocks[route.in_block], route.as_wave, source, direction);
    if (launch.refractor_heading != 0)
      start_along_refractor<L>(earth, launch.layer, source, launch.refractor_heading, route);
    return route;
  }

  RT_INLINE auto rock_at(const Route& route, const Vec<T, 2>& position) const {
    return route.template rock_at<L>(earth, position);
  }

  RT_INLINE Local<T> locate(const Route& route, const Vec<T, 2>& position) const {
    const Block<T>& block = earth.blocks[route.in_block];
    return {held_at(route, position),
            HeldInterface<T>::at(earth.layers[route.layer].top, position.x),
            HeldInterface<T>::at(earth.layers[route.layer + 1].top, position.x),
            route.is_guided() ? huge<T> : block.left,  // a guided ray has no smooth steps
            block.right,
            route.must_turn_here() ? T(1) : T(0),
            route.seeks_reflector() ? T(0) : huge<T>};
  }

  template <class N, class State>
  RT_INLINE State rate(Local<N>& local, const Route* routes, const State& state, Stage /*stage*/) const {
    return held_rate(*this, local.rock, routes, state);
  }

  template <class N>
  RT_INLINE auto rock_in(Held<N>& held, const Route* routes, const Vec<N, 2>& position) const {
    RT_UNROLL
    for (int k = 0; k < L::parameters; ++k) {
      if (!grids.has(k) || held.fields[k].holds(position)) continue;
      if constexpr (is_packet<N>) {
        held.fields[k].take_cells(
            [this, routes, k](int i) -> const Field<T>& { return field_of(routes[i], k); }, position);
      } else {
        held.fields[k].take_cell(field_of(*routes, k), position);
      }
    }
    const auto parameter = [&](int k) RT_LAMBDA {
      return !L::isotropic && constants.has(k) ? held.fields[k].constant()
                                               : held.fields[k].sample(position, has_wedges);
    };
    return L::rock(parameter, held.form);
  }

  template <class N, class State>
  RT_INLINE MaskOf<N> is_clear(Local<N>& local, const Route* routes, const Step<State>& step,
                               const MaskOf<N>& accepted) const {
    const Vec<N, 2>& start = step.start.position;
    const Vec<N, 2>& change = step.change.position;
    const Vec<N, 2> sag = step.sag();
    const auto top_of = [&](int beneath) RT_LAMBDA {
      return [=, this](int i) -> const Curve<T>& { return earth.layers[routes[i].layer + beneath].top; };
    };
    const N to_walls =
        min(min(start.x, start.x + change.x) - local.left, local.right - start.x - max(change.x, N(0))) -
        sag.x;
    const N to_floor = earth.size.z - start.z - max(change.z, N(0)) - sag.z;
    const N to_interfaces = min(local.above.clearance(1, step, accepted, top_of(0)),
                                local.below.clearance(-1, step, accepted, top_of(1)));
    const MaskOf<N> turns = both(local.must_turn > N(0), may_turn<L>(step));
    const N least = N(-earth.slack);
    const MaskOf<N> clear = both(both(min(to_walls, to_floor) >= least, to_interfaces >= least), !turns);
    if (earth.reflectors == nullptr) return clear;
    const N reach = taxicab_norm(change) + taxicab_norm(sag);
    return both(clear,
                is_clear_of_reflector(local.to_reflector, routes, start, reach, both(accepted, clear)));
  }

  template <class Stepper, class Ray, class Step>
  RT_INLINE Hit<T> step_to_hit(const Stepper& stepper, Ray& ray, T duration, Step& step) const {
    Route& route = ray.route;
    route.crossed.begin_period(stepper.period(ray.clock));
    if (route.on_refractor())
      return step_along_refractor<L>(earth, stepper, ray.state(), route, duration, step);
    if constexpr (L::isotropic) {
      if (route.in_core()) return step_through_core(earth, stepper, ray.state(), route, duration, step);
    }

    const Vec<T, 2>& start = ray.state().position;
    Held<T> held = held_at(route, start);
    const auto gradient = [&]() RT_LAMBDA { return held.fields[0].sample(start, has_wedges).gradient; };
    const auto equations = [&](const auto& state, Stage)
                               RT_LAMBDA { return held_rate_by_call(*this, held, &route, state); };
    step = take_step(stepper, ray.state(), min(duration, longest_careful_step(stepper, ray, gradient)),
                     equations);
    return first_hit(route, step, route.must_turn_here() ? turning_share<L>(step, equations) : T{huge<T>});
  }

  template <class Step, class State>
  RT_INLINE bool meet(Boundary boundary, const Step& step, T spent, State& state, Route& route) const {
    if (route.on_refractor())
      return follow_refractor<L>(earth, boundary, step.start.position.x, spent, state, route);
    if (route.in_core()) return follow_core(boundary, spent, route);
    assert(boundary != Boundary::none && boundary != Boundary::knot);
    state.position.x = clamp(state.position.x, T(0), earth.size.x);
    route.crossed.add(boundary);
    if (route.crossed.is_cornered(earth.block_count())) {
      route.status = Status::corner;
      return false;
    }
    switch (boundary) {
      case Boundary::floor:
        state.position.z = earth.size.z;
        route.slope_met = 0;
        if (L::isotropic && earth.radius > 0) {
          enter_core(earth, state, route);
          return true;
        }
        route.status = Status::bottom;
        return false;
      case Boundary::turn:
        route.slope_met = 0;
        route.take_event();
        route.begin_leg(LegStart::turn, 0);
        return true;
      case Boundary::left:
      case Boundary::right:
        meet_wall<L>(earth, state, route, boundary == Boundary::left ? -1 : 1);
        return false;
      case Boundary::reflector_above:
      case Boundary::reflector_below:
        return meet_reflector<Law>(earth, state, route, boundary == Boundary::reflector_below);
      default:
        return meet_interface<Law>(earth, state, route, boundary == Boundary::below, step.end_time == 0);
    }
  }

 private:
  RT_INLINE const Field<T>& field_of(const Route& route, int parameter) const {
    return L::field(earth.blocks[route.in_block], route.as_wave, parameter);
  }

  RT_INLINE Held<T> held_at(const Route& route, const Vec<T, 2>& position) const {
    Held<T> held;
    RT_ROLLED
    for (int k = 0; k < L::parameters; ++k) held.fields[k] = {field_of(route, k), position};
    held.form = L::template form<T>(earth.blocks[route.in_block], route.as_wave);
    return held;
  }

  /// For a step that stays within `reach` of its start. The clearance is measured again only once it is used
  /// up. It is used up twice as fast as the ray moves, so the answer is always that of a fresh measure,
  /// whenever the ray was last located.
  template <class N>
  RT_INLINE MaskOf<N> is_clear_of_reflector(N& clearance, const Route* routes, const Vec<N, 2>& start,
                                            const N& reach, const MaskOf<N>& lanes) const {
    for_each_lane(both(lanes, clearance < reach), [&](int i) {
      if (!routes[i].seeks_reflector()) return;
      const Reflector<T>& reflector = earth.reflectors[routes[i].event->reflector];
      set_lane<N>(clearance, i, reflector.clearance(lane(start, i), earth.touch));
    });
    const MaskOf<N> clear = clearance >= reach;
    clearance = clearance - T(2) * reach;
    return clear;
  }

  /// A ray that follows a wall or a top (see CrossingCount) takes the rest of its step without them. The
  /// model's own edges always count.
  template <class Step>
  RT_INLINE Hit<T> first_hit(const Route& route, const Step& step, T turn) const {
    const Vec<Cubic<T>, 2> path = step.position();
    const Block<T>& block = earth.blocks[route.in_block];
    Hit<T> hit;
    for (int beneath = 0; beneath < 2; ++beneath) {
      const int top = route.layer + beneath;
      if (route.crossed.follows_top() && top > 0) continue;
      hit.consider(beneath == 0 ? Boundary::above : Boundary::below,
                   curve_hit(earth.layers[top].top, beneath == 0 ? T(1) : T(-1), path, earth.slack));
    }
    hit.consider(Boundary::floor, first_closing(path.z.below(earth.size.z), earth.slack));
    if (!route.crossed.follows_wall() || block.left <= 0)
      hit.consider(Boundary::left, first_closing(path.x.above(block.left), earth.slack));
    if (!route.crossed.follows_wall() || block.right >= earth.size.x)
      hit.consider(Boundary::right, first_closing(path.x.below(block.right), earth.slack));
    hit.consider(Boundary::turn, turn);
    if (route.seeks_reflector())
      consider_reflector(earth.reflectors[route.event->reflector], path, earth.touch, hit);
    return hit;
  }
};

}  // namespace raytrace::physics
