#pragma once

#include "physics/media/layered/head_wave.hpp"
#include "physics/media/layered/layered_route.hpp"
#include "physics/scatter/phase_matching.hpp"

/// What interfaces, reflectors and the walls of blocks do to a ray.
namespace raytrace::physics {

/// Where a wave is scattered, and into what.
struct Contact {
  Elastic before, after;  ///< the rock of the incident wave, and of the one that leaves
  Wave outgoing;
  bool reflected;
  Complex<double> coefficient;
  int place;  ///< tells the contacts of different waves apart
};

/// Multiplies in a contact's coefficient, for a ray that comes and goes with these velocities.
template <class T>
RT_INLINE void apply_coefficient(LayeredRoute<T>& route, const Contact& contact,
                                 const InterfaceBasis<T>& basis, const Dynamic<T>& incident,
                                 const Vec<T, 2>& coming, const Vec<T, 2>& going) {
  Scattering& scattered = route.scattered;
  scattered.scatter(contact.coefficient, basis.along(incident.slowness), basis.across(incident.slowness),
                    route.as_wave, contact.outgoing, contact.reflected);
  scattered.contacts = hashed_contact(scattered.contacts, contact.place, contact.outgoing, contact.reflected);
  scattered.product =
      scattered.product * sqrt(energy_flux(contact.after, norm(going), basis.across(going)) /
                               energy_flux(contact.before, norm(coming), basis.across(coming)));
  if (contact.reflected && !route.first_bounce.happened()) {
    route.first_bounce = {incident.position,
                          abs(basis.along(incident.slowness) / basis.across(incident.slowness)),
                          modulus(contact.coefficient)};
  }
}

/// With an interface, beyond which lies a block, or the air if that is -1.
template <class Law, class T>
RT_INLINE Contact contact_with(const Layers<T>& earth, const LayeredRoute<T>& route, int far_block,
                               const InterfaceBasis<T>& basis, const Dynamic<T>& incident, Wave outgoing,
                               bool reflected) {
  const Elastic here = elastic_of<Law>(earth.blocks[route.in_block], incident.position);
  const Elastic beyond =
      far_block < 0 ? Elastic{} : elastic_of<Law>(earth.blocks[far_block], incident.position);
  return {here,
          reflected ? here : beyond,
          outgoing,
          reflected,
          coefficient(here, beyond, abs(basis.along(incident.slowness)), route.as_wave, outgoing, reflected),
          route.in_formation};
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
  const Vec<T, 2> coming = route.template heading<Law>(earth, ray);
  const InterfacePoint<T> point(earth, down ? route.layer + 1 : route.layer, x, coming.x < 0);
  ray.position.z = point.depth;
  route.slope_met = point.slope;
  const int far = down ? point.lower : point.upper;
  const bool seam = earth.formation_of(far) == route.in_formation;
  bool turns = !down && !seam && !at_shot && route.must_turn_here() && coming.z >= 0;
  if (turns) route.take_event();

  const T sine =
      !seam && route.next_is(Action::head) ? sine_in_refractor<Law>(earth, point, ray, route, far) : -1;
  const Instruction asked(earth, route, point, sine >= 0, at_shot);
  if (asked.head_wave) return meet_refractor<Law>(earth, point, sine, ray, route);
  if (!asked.reflect && (far < 0 || (down && point.depth >= earth.size.z))) {
    route.status = down ? Status::bottom : Status::top;
    return false;
  }
  if (down && !asked.reflect && route.is_too_deep(earth.formation_of(far))) {
    route.status = Status::no_turn;
    return false;
  }
  if (!asked.is_event && recrosses_refractor<Law>(earth, point, ray, route, far)) {
    route.status = Status::subcritical;
    return false;
  }

  const Wave wave = asked.is_event ? route.event->wave : route.as_wave;
  const int far_block = far < 0 ? -1 : earth.block_at(far, x, coming.x < 0);
  const State incident = ray;
  const auto before = route.template rock_at<Law>(earth, ray.position);
  const auto after =
      rock_of<Law>(earth.blocks[asked.reflect ? route.in_block : far_block], wave, ray.position);
  if (!leave_interface<Law>(ray, point.basis, before, after, down == asked.reflect ? T(-1) : T(1))) {
    route.status = Status::critical;
    return false;
  }
  const Vec<T, 2> going = ray_slowness_in<Law>(after, ray.slowness);
  if constexpr (State::dynamic) {
    if (!seam) {
      const Contact contact =
          contact_with<Law>(earth, route, far_block, point.basis, incident, wave, asked.reflect);
      apply_coefficient(route, contact, point.basis, incident, reciprocal(coming), reciprocal(going));
    }
  }
  if (asked.is_event) route.take_event();
  route.as_wave = wave;
  route.enter(earth, asked.reflect ? route.layer : far, x, going.x < 0);
  if (seam) return false;
  if (down != asked.reflect && route.must_turn_here() && going.z < 0) {
    route.take_event();
    turns = true;
  }
  if (turns) route.begin_leg(LegStart::turn, 0);  // of no length: it only tells the histories apart
  route.begin_leg(asked.reflect ? LegStart::reflection : LegStart::transmission, point.facet);
  return true;
}

/// Turns a ray back from the reflector that its next event names. Returns whether a new leg begins.
template <class Law, class T, class State>
RT_INLINE bool meet_reflector(const Layers<T>& earth, State& ray, LayeredRoute<T>& route, bool down) {
  const Event event = *route.event;
  const Reflector<T>& reflector = earth.reflectors[event.reflector];
  const Curve<T>& curve = reflector.curve;
  const Vec<T, 2> coming = route.template heading<Law>(earth, ray);
  const CurvePiece<T>& piece =
      curve.pieces[strip_at(curve.pieces, curve.count, ray.position.x, coming.x < 0)];
  const Horner<T> depth = depth_at(piece, ray.position.x);
  const InterfaceBasis<T> basis = InterfaceBasis<T>::on(depth);
  ray.position.z = depth.value;
  route.slope_met = depth.slope;

  const Block<T>& block = earth.blocks[route.in_block];
  const State incident = ray;
  const auto after = rock_of<Law>(block, event.wave, ray.position);
  if (!leave_interface<Law>(ray, basis, route.template rock_at<Law>(earth, ray.position), after,
                            down ? T(-1) : T(1))) {
    route.status = Status::critical;
    return false;
  }
  if constexpr (State::dynamic) {
    const Elastic rock = isotropic_part(block, ray.position);
    const Contact contact = {rock, rock, event.wave, true, {reflector.coefficient, 0}, -1 - event.reflector};
    apply_coefficient(route, contact, basis, incident, reciprocal(coming),
                      reciprocal(ray_slowness_in<Law>(after, ray.slowness)));
  }
  route.take_event();
  route.as_wave = event.wave;
  // The rays off its two faces are no more neighbours than those off two sides of a corner.
  route.begin_leg(LegStart::reflection, 2 * curve.corners.passed(piece.left) + (down ? 1 : 0));
  return true;
}

/// Takes a ray into the next block of its layer, on the left (`side` is -1) or right (+1). Only the gradient
/// jumps, which the paraxial ray feels.
template <class Law, class T, class State>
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
    const auto paraxial =
        paraxial_incidence<Law>(ray, rock_of<Law>(block, route.as_wave, ray.position), wall);
    match_phase<Law>(ray, route.template rock_at<Law>(earth, ray.position), wall, paraxial);
  }
}

}  // namespace raytrace::physics
