#pragma once

#include "physics/media/layered/head_wave.hpp"
#include "physics/media/layered/layered_route.hpp"
#include "physics/scatter/phase_matching.hpp"

/// What interfaces and the walls of blocks do to a ray.
namespace raytrace::physics {

/// Multiplies in an interface's coefficient. With the factor sqrt(rho' v' cos' / (rho v cos)), the
/// amplitude anywhere is the product times sqrt(rho v at the shot / rho v here) / spreading.
template <class T>
RT_INLINE void apply_coefficient(LayeredRoute<T>& route, const Layers<T>& earth,
                                 const InterfaceBasis<T>& basis, const Dynamic<T>& incident,
                                 const Dynamic<T>& leaving, int far_block, Wave outgoing, bool reflected) {
  const Elastic here = earth.blocks[route.in_block].elastic_at(incident.position);
  const Elastic beyond = far_block < 0 ? Elastic{} : earth.blocks[far_block].elastic_at(incident.position);
  const T normal = basis.across(incident.slowness);
  route.scattered.scatter(here, beyond, basis.along(incident.slowness), normal, route.as_wave, outgoing,
                          reflected);
  route.scattered.contacts =
      hashed(route.scattered.contacts,
             4 * route.in_formation + 2 * static_cast<int>(outgoing) + (reflected ? 1 : 0));
  const auto flux = [&](const Elastic& rock, Wave wave, T normal_slowness) {
    const double v = rock.speed(wave);
    return rock.density * v * max(v * abs(normal_slowness), grazing_cosine);
  };
  route.scattered.product = route.scattered.product *
                            sqrt(flux(reflected ? here : beyond, outgoing, basis.across(leaving.slowness)) /
                                 flux(here, route.as_wave, normal));
}

/// What a ray's phase asks of it at an interface.
struct Instruction {
  bool head_wave;  ///< to run along it
  bool reflect;
  bool is_event;  ///< the phase names this reflection or transmission, and may convert the wave

  /// A ray that starts on an interface is not reflected there and then. One that comes to its refractor from
  /// the faster side passes through.
  template <class T>
  RT_INLINE Instruction(const Layers<T>& earth, const LayeredRoute<T>& route, const InterfacePoint<T>& point,
                        bool far_side_is_faster, bool at_shot) {
    const bool named =
        route.events_left > 0 &&
        route.event->names_top_between(earth.formation_of(point.upper), earth.formation_of(point.lower));
    head_wave = named && route.next_is(Action::head) && far_side_is_faster;
    reflect = named && route.next_is(Action::reflect) && !at_shot;
    is_event = reflect || (named && route.next_is(Action::transmit));
  }
};

/// Takes a ray through, or back from, the top or bottom of its layer as its phase asks.
/// Returns whether a new leg begins; at a seam the old one goes on.
///
/// Under a dipping top a ray can go into a layer and come back without ever being horizontal. It turns where
/// it enters, if it is rising already, or where it leaves, if it is sinking still.
template <class Law, class T, class State>
RT_INLINE bool meet_interface(const Layers<T>& earth, State& ray, LayeredRoute<T>& route, bool down,
                              bool at_shot) {
  const T x = ray.position.x;
  const InterfacePoint<T> point(earth, down ? route.layer + 1 : route.layer, x, ray.slowness.x < 0);
  ray.position.z = point.depth;
  route.slope_met = point.slope;
  const int far = down ? point.lower : point.upper;
  const bool seam = earth.formation_of(far) == route.in_formation;
  bool turns = !down && !seam && !at_shot && route.must_turn_here() && ray.slowness.z >= 0;
  if (turns) route.take_event();

  const T sine = !seam && route.next_is(Action::head) ? sine_in_refractor(earth, point, ray, route, far) : -1;
  const Instruction asked(earth, route, point, sine >= 0, at_shot);
  if (asked.head_wave) return meet_refractor(earth, point, sine, ray, route);
  if (!asked.reflect && (far < 0 || (down && point.depth >= earth.size.z))) {
    route.status = down ? Status::bottom : Status::top;
    return false;
  }
  if (down && !asked.reflect && route.is_too_deep(earth.formation_of(far))) {
    route.status = Status::no_turn;
    return false;
  }

  const Wave wave = asked.is_event ? route.event->wave : route.as_wave;
  const int far_block = far < 0 ? -1 : earth.block_at(far, x, ray.slowness.x < 0);
  const State incident = ray;
  const Sample<T, 2> before = route.velocity_at(earth, ray.position);
  const Sample<T, 2> after =
      earth.blocks[asked.reflect ? route.in_block : far_block].velocity_at(wave, ray.position);
  if (!leave_interface<Law>(ray, point.basis, before, after, down == asked.reflect ? T(-1) : T(1))) {
    route.status = Status::critical;
    return false;
  }
  if constexpr (State::dynamic) {
    if (!seam) apply_coefficient(route, earth, point.basis, incident, ray, far_block, wave, asked.reflect);
    if (asked.reflect && std::isnan(route.first_bounce.x)) route.first_bounce = ray.position;
  }
  if (asked.is_event) route.take_event();
  route.as_wave = wave;
  route.enter(earth, asked.reflect ? route.layer : far, x, ray.slowness.x < 0);
  if (seam) return false;
  if (down != asked.reflect && route.must_turn_here() && ray.slowness.z < 0) {
    route.take_event();
    turns = true;
  }
  if (turns) route.begin_leg(LegStart::turn, 0);  // of no length: it only tells the histories apart
  route.begin_leg(asked.reflect ? LegStart::reflection : LegStart::transmission, point.facet);
  return true;
}

/// Takes a ray into the next block of its layer, on the left (`side` is -1) or right (+1). Only the gradient
/// jumps, which the paraxial ray feels.
template <class T, class State>
RT_INLINE void meet_wall(const Layers<T>& earth, State& ray, LayeredRoute<T>& route, int side) {
  const Block<T>& block = earth.blocks[route.in_block];
  ray.position.x = side < 0 ? block.left : block.right;
  if (ray.position.x <= 0 || ray.position.x >= earth.size.x) {
    route.status = side < 0 ? Status::left : Status::right;
    route.slope_met = 0;
    return;
  }
  route.in_block += side;
  if constexpr (State::dynamic) {
    const InterfaceBasis<T> wall = InterfaceBasis<T>::wall();
    const auto paraxial = paraxial_incidence(ray, block.velocity_at(route.as_wave, ray.position), wall);
    match_phase(ray, route.velocity_at(earth, ray.position), wall, paraxial);
  }
}

}  // namespace raytrace::physics
