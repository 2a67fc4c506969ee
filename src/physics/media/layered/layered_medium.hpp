#pragma once

#include "physics/media/curve_hit.hpp"
#include "physics/media/layered/boundaries.hpp"
#include "physics/media/layered/core.hpp"
#include "physics/media/layered/held_field.hpp"
#include "physics/media/layered/held_interface.hpp"
#include "physics/media/medium.hpp"

namespace raytrace::physics {

/// The general medium in the plane: any layers, fields, waves and phases.
template <RefractingLaw L, class T>
struct LayeredMedium {
  static_assert(L::parameters == 1, "a block gives a ray one field: the velocity of its wave");
  using Law = L;
  using Real = T;
  using Route = LayeredRoute<T>;
  static constexpr int step_cost = 4;

  template <class N>
  struct Local {
    HeldField<N> velocity;
    HeldInterface<N> above, below;
    N left, right;
    N must_turn;     ///< 1 while the ray's next event is to turn in this layer
    N to_reflector;  ///< how far the ray can surely go before it meets the one that its next event names
  };

  Layers<T> earth;
  T longest_step;
  bool has_grids, has_wedges;  ///< among the velocities that rays are traced through

  RT_INLINE static bool favours_lockstep() { return false; }

  RT_INLINE Route begin(const Launch<2>& launch, const Vec<double, 2>& direction) const {
    Route route;
    route.follow(earth.phases[launch.phase], launch.events_taken);
    route.refractor.time_left = static_cast<T>(launch.refractor_time);
    route.refractor.leaves_grazing = launch.leaves_grazing;
    route.scattered = Scattering::at_shot(direction);
    route.enter(earth, launch.layer, static_cast<T>(launch.position.x), direction.x < 0);
    if (launch.refractor_heading != 0)
      start_along_refractor(earth, launch.layer, vec_cast<T>(launch.position), launch.refractor_heading,
                            route);
    return route;
  }

  RT_INLINE auto rock_at(const Route& route, const Vec<T, 2>& position) const {
    return Law::rock([&](int /*parameter*/) RT_LAMBDA { return route.velocity_at(earth, position); });
  }

  RT_INLINE Local<T> locate(const Route& route, const Vec<T, 2>& position) const {
    const Block<T>& block = earth.blocks[route.in_block];
    return {{velocity_of(route), position},
            HeldInterface<T>::at(earth.layers[route.layer].top, position.x),
            HeldInterface<T>::at(earth.layers[route.layer + 1].top, position.x),
            route.is_guided() ? huge<T> : block.left,  // a guided ray has no smooth steps
            block.right,
            route.must_turn_here() ? T(1) : T(0),
            route.seeks_reflector() ? T(0) : huge<T>};
  }

  template <class N>
  RT_INLINE auto rock(Local<N>& local, const Route* routes, const Vec<N, 2>& position) const {
    return rock_in(local.velocity, routes, position);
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
    const N& pz = step.start.slowness.z;
    const MaskOf<N> turns =
        both(local.must_turn > N(0), both(pz >= N(0), pz + step.change.slowness.z < N(0)));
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
    if (route.on_refractor()) return step_along_refractor(earth, stepper, ray.state(), route, duration, step);
    if (route.in_core()) return step_through_core(earth, stepper, ray.state(), route, duration, step);

    HeldField<T> velocity(velocity_of(route), ray.state().position);
    const auto gradient = [&]() RT_LAMBDA {
      return velocity.sample(ray.state().position, has_wedges).gradient;
    };
    duration = min(duration, longest_careful_step(stepper, ray, gradient));
    step = take_step(stepper, ray.state(), duration, [&](const auto& state) RT_LAMBDA {
      return Law::rate(state, rock_in(velocity, &route, state.position));
    });
    return first_hit(route, step);
  }

  template <class Step, class State>
  RT_INLINE bool meet(Boundary boundary, const Step& step, T spent, State& state, Route& route) const {
    if (route.on_refractor())
      return follow_refractor(earth, boundary, step.start.position.x, spent, state, route);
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
        if (earth.radius > 0) {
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
        meet_wall(earth, state, route, boundary == Boundary::left ? -1 : 1);
        return false;
      case Boundary::reflector_above:
      case Boundary::reflector_below:
        return meet_reflector<Law>(earth, state, route, boundary == Boundary::reflector_below);
      default:
        return meet_interface<Law>(earth, state, route, boundary == Boundary::below, step.end_time == 0);
    }
  }

 private:
  RT_INLINE const Field<T>& velocity_of(const Route& route) const {
    return earth.blocks[route.in_block].velocity(route.as_wave);
  }

  template <class N>
  RT_INLINE auto rock_in(HeldField<N>& velocity, const Route* routes, const Vec<N, 2>& position) const {
    if (has_grids && !velocity.holds(position)) {
      if constexpr (is_packet<N>) {
        velocity.take_cells([this, routes](int i) -> const Field<T>& { return velocity_of(routes[i]); },
                            position);
      } else {
        velocity.take_cell(velocity_of(*routes), position);
      }
    }
    return Law::rock([&](int /*parameter*/) RT_LAMBDA { return velocity.sample(position, has_wedges); });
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
  RT_INLINE Hit<T> first_hit(const Route& route, const Step& step) const {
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
    if (route.must_turn_here() && step.start.slowness.z >= 0)
      hit.consider(Boundary::turn, first_closing(step.slowness().z, T(0)));
    if (route.seeks_reflector())
      consider_reflector(earth.reflectors[route.event->reflector], path, earth.touch, hit);
    return hit;
  }
};

}  // namespace raytrace::physics
