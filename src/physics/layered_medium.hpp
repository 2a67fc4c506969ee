#pragma once

#include "physics/curve_hit.hpp"
#include "physics/fence.hpp"
#include "physics/interface.hpp"
#include "physics/layer_velocity.hpp"
#include "physics/layers.hpp"
#include "physics/rk4.hpp"

namespace raytrace::physics {

template <class N>
struct LayeredLocal {
  LayerVelocity<N> velocity;
  Fence<N> above, below;
  N left, right;
  N must_turn;  ///< 1 while the ray's next event is to turn in this layer
};

/// The general medium: any layers, fields, waves and phases. SimpleMedium says what the members are for.
template <class T>
struct LayeredMedium {
  using Real = T;
  using Route = LayeredRoute<T>;
  template <class N>
  using Local = LayeredLocal<N>;
  static constexpr bool layered = true;

  Layers<T> earth;
  T stride;  ///< no step is longer than this
  bool has_grids, has_wedges;

  RT_INLINE const Field<T>& field_of(const Route& route) const {
    return earth.blocks[route.in_block].velocity(route.as_wave);
  }

  /// `state` holds the position and the direction.
  template <class State>
  RT_INLINE void begin(const Launch& launch, const State& state, Route& route) const {
    const Phase& phase = earth.phases[launch.phase];
    route.event = phase.events;
    route.events_left = phase.count;
    route.as_wave = phase.wave;
    route.glide_time = static_cast<T>(launch.glide);
    route.scattered = Scattering::at_shot(state.px, state.pz);
    route.enter(earth, launch.layer, state.x, state.px < 0);
  }

  RT_INLINE Local<T> locate(const Route& route, T x, T z) const {
    const Block<T>& block = earth.blocks[route.in_block];
    return {{field_of(route), x, z},
            Fence<T>::at(earth.layers[route.layer].top, x),
            Fence<T>::at(earth.layers[route.layer + 1].top, x),
            block.left,
            block.right,
            route.must_turn_here() ? T(1) : T(0)};
  }

  template <class N>
  RT_INLINE Sample<N> sample(LayerVelocity<N>& velocity, const Route* routes, const N& x, const N& z) const {
    if (has_grids && !velocity.holds(x, z)) {
      velocity.take_cell([&](int i) -> const Field<T>& { return field_of(routes[i]); }, x, z);
    }
    return velocity.at(x, z, has_wedges);
  }

  template <class N>
  RT_INLINE Sample<N> sample(Local<N>& local, const Route* routes, const N& x, const N& z) const {
    return sample(local.velocity, routes, x, z);
  }

  RT_INLINE Sample<T> sample_at(const Route& route, T x, T z) const {
    return physics::sample(field_of(route), x, z);
  }

  template <class N, class State>
  RT_INLINE MaskOf<N> clear(Local<N>& local, const Route* routes, const Step<State>& step) const {
    const State& start = step.start;
    const N x = start.x + step.change.x;
    const N z = start.z + step.change.z;
    const N run = abs(step.change.x);
    const N sag_x = step.sag(&State::x);
    const N sag_z = step.sag(&State::z);
    const auto clearance = [&](Fence<N>& fence, int beneath) {
      return fence.clearance(
          beneath == 0 ? 1 : -1, start.z, x, z, run, sag_x, sag_z,
          [&](int i) -> const Curve<T>& { return earth.layers[routes[i].layer + beneath].top; });
    };
    const N least = N(-earth.slack);
    const N to_walls =
        min(min(start.x, x) - local.left, local.right - start.x - max(step.change.x, N(0))) - sag_x;
    const N to_floor = earth.height - start.z - max(step.change.z, N(0)) - sag_z;
    const N to_fences = min(clearance(local.above, 0), clearance(local.below, 1));
    const MaskOf<N> turns =
        both(local.must_turn > N(0), both(start.pz >= N(0), start.pz + step.change.pz < N(0)));
    return both(both(min(to_walls, to_floor) >= least, to_fences >= least), !turns);
  }

  /// A ray along the floor of a velocity valley would cross the wall or top there for ever. After a few
  /// returns within one step, it takes the rest of that step without them.
  template <class State>
  RT_INLINE Hit<T> first_hit(const Route& route, const Step<State>& step) const {
    const Cubic<T> x = step.track(&State::x);
    const Cubic<T> z = step.track(&State::z);
    const Block<T>& block = earth.blocks[route.in_block];
    const bool trapped = route.wall_returns >= 4;
    Hit<T> hit;
    for (int beneath = 0; beneath < 2; ++beneath) {
      const int top = route.layer + beneath;
      if (route.top_returns >= 4 && top > 0) continue;
      hit.consider(beneath == 0 ? Boundary::above : Boundary::below,
                   curve_hit(earth.layers[top].top, beneath == 0 ? T(1) : T(-1), x, z, earth.slack));
    }
    hit.consider(Boundary::floor, first_closing(z.below(earth.height), earth.slack));
    if (!trapped || block.left <= 0)
      hit.consider(Boundary::left, first_closing(x.above(block.left), earth.slack));
    if (!trapped || block.right >= earth.width) {
      hit.consider(Boundary::right, first_closing(x.below(block.right), earth.slack));
    }
    if (route.must_turn_here() && step.start.pz >= 0) {
      hit.consider(Boundary::turn, first_closing(step.track(&State::pz), T(0)));
    }
    return hit;
  }

  template <class State>
  RT_INLINE bool cross(Motion<State>& motion, Route& route, Boundary boundary) const {
    State& state = motion.state;
    state.x = clamp(state.x, T(0), earth.width);
    if (!count_crossing(route, boundary)) return false;
    switch (boundary) {
      case Boundary::floor:
        state.z = earth.height;
        route.slope_met = 0;
        route.status = Status::bottom;
        return false;
      case Boundary::turn:
        route.slope_met = 0;
        route.take_event();
        route.begin_leg(Meeting::turn, 0);
        return true;
      case Boundary::left:
      case Boundary::right:
        meet_wall(earth, state, route, boundary == Boundary::left ? -1 : 1);
        return false;
      default:
        return meet_interface(earth, state, route, boundary == Boundary::below,
                              motion.steps == 0 && route.part == 0);
    }
  }

  /// Ends a ray that has met more boundaries within one step than there are to meet.
  RT_INLINE bool count_crossing(Route& route, Boundary boundary) const {
    const auto undoes = [&](Boundary a, Boundary b) {
      return (route.crossed == a && boundary == b) || (route.crossed == b && boundary == a);
    };
    if (undoes(Boundary::left, Boundary::right)) ++route.wall_returns;
    if (undoes(Boundary::above, Boundary::below)) ++route.top_returns;
    route.crossed = boundary;
    if (++route.crossings > 256 + 4 * earth.layers[earth.count].first_block) route.status = Status::corner;
    return route.running();
  }
};

}  // namespace raytrace::physics
