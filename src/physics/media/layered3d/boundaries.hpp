#pragma once

#include "physics/media/layered3d/route.hpp"

/// What interfaces and reflectors do to a ray in space. The rules of a phase are those of the plane
/// (layered/boundaries.hpp).
namespace raytrace::physics {

/// Where a wave is scattered, and into what.
struct Contact3d {
  Elastic before, after;  ///< the rock of the incident wave, and of the one that leaves
  Wave outgoing;
  bool reflected;
  Coefficients coefficients;
  int place;  ///< tells the contacts of different waves apart
};

/// Multiplies in a contact's coefficients, for a ray that has just left it. It came with the slowness
/// `incident`, and comes and goes with the two velocities.
template <class T>
RT_INLINE void apply_coefficients(LayeredRoute3d<T>& route, const Contact3d& contact, const Vec<T, 3>& normal,
                                  const Vec<T, 3>& incident, const Vec<T, 3>& coming, const Vec<T, 3>& going,
                                  Paraxial<T>& ray) {
  Displacement& moved = route.displacement;
  const double size = moved.size();
  moved.scatter(contact.coefficients, PlaneOfIncidence(normal, incident, ray.polarisation), route.as_wave,
                contact.outgoing, normalised(incident), normalised(ray.slowness), ray.polarisation);
  if (contact.reflected && !route.first_bounce.happened()) {
    route.first_bounce = {ray.position, norm(cross(incident, normal)) / abs(dot(incident, normal)),
                          size > 0 ? moved.size() / size : modulus(contact.coefficients.in_plane)};
  }
  const double by_flux = sqrt(energy_flux(contact.after, norm(going), dot(going, normal)) /
                              energy_flux(contact.before, norm(coming), dot(coming, normal)));
  moved = {moved.first * by_flux, moved.second * by_flux};
  route.contacts = hashed_contact(route.contacts, contact.place, contact.outgoing, contact.reflected);
}

/// Takes a ray through, or back from, the top or bottom of its layer as its phase asks. Returns whether a new
/// leg begins.
template <class Law, class T, class State>
RT_INLINE bool meet_interface(const Layers3d<T>& earth, State& ray, LayeredRoute3d<T>& route, bool down,
                              bool at_shot) {
  const int layer = route.in_formation, top = down ? layer + 1 : layer;
  const LayerStart<T> start = earth.start_of(top, ray.position);
  ray.position.z = start.depth.value;
  const int upper = earth.layer_above(top, ray.position), lower = earth.layer_below(top, ray.position);
  const int far = down ? lower : upper;

  // A turn at an interface has a leg of no length, so that the ray has the history of those that turn near
  // it.
  const Vec<T, 3> coming = heading_in<Law>(earth.layers[layer], route.as_wave, ray.position, ray.slowness);
  const bool turns = !down && !at_shot && route.must_turn_here() && coming.z >= 0;
  if (turns) route.take_event();
  const bool named = route.events_left > 0 && route.event->names_top_between(upper, lower);
  const bool reflect = named && route.next_is(Action::reflect) && !at_shot;
  const bool is_event = reflect || (named && route.next_is(Action::transmit));
  if (!reflect && (far < 0 || (down && ray.position.z >= earth.size.z))) {
    route.status = down ? Status::bottom : Status::top;
    return false;
  }
  if (down && !reflect && route.is_too_deep(far)) {
    route.status = Status::no_turn;
    return false;
  }

  const Wave wave = is_event ? route.event->wave : route.as_wave;
  const Vec<T, 3> incident = ray.slowness;
  const auto after = rock_of<Law>(earth.layers[reflect ? layer : far], wave, ray.position);
  if (!leave_surface<Law>(ray, start.depth, rock_of<Law>(earth.layers[layer], route.as_wave, ray.position),
                          after, down == reflect ? T(-1) : T(1))) {
    route.status = Status::critical;
    return false;
  }
  const Vec<T, 3> going = ray_slowness_in<Law>(after, ray.slowness);
  if constexpr (State::dynamic) {
    const Vec<T, 3> normal = downward_normal(start.depth);
    const Elastic here = elastic_of<Law>(earth.layers[layer], ray.position);
    const Elastic beyond = far < 0 ? Elastic{} : elastic_of<Law>(earth.layers[far], ray.position);
    const auto factors =
        Coefficients::of(here, beyond, norm(cross(incident, normal)), route.as_wave, wave, reflect);
    apply_coefficients(route, {here, reflect ? here : beyond, wave, reflect, factors, layer}, normal,
                       incident, reciprocal(coming), reciprocal(going), ray);
  }

  if (turns) route.begin_leg(LegStart::turn, 0);
  if (is_event) route.take_event();
  route.as_wave = wave;
  if (!reflect) route.in_formation = far;
  const LegStart how = reflect ? LegStart::reflection : LegStart::transmission;
  route.begin_leg(how, 2 * start.facet + (down ? 1 : 0));
  if (down != reflect && route.must_turn_here() && going.z < 0) {
    route.take_event();
    route.begin_leg(LegStart::turn, 0);
    route.began_by = how;
  }
  return true;
}

/// Turns a ray back from the reflector that its next event names. Returns whether a new leg begins.
template <class Law, class T, class State>
RT_INLINE bool meet_reflector(const Layers3d<T>& earth, State& ray, LayeredRoute3d<T>& route, bool down) {
  const Event event = *route.event;
  const Reflector3d<T>& reflector = earth.reflectors[event.reflector];
  const Sample<T, 2> depth = depth_under(reflector.surface, ray.position);
  ray.position.z = depth.value;
  const Layer3d<T>& layer = earth.layers[route.in_formation];
  const Vec<T, 3> incident = ray.slowness;
  const auto before = rock_of<Law>(layer, route.as_wave, ray.position),
             after = rock_of<Law>(layer, event.wave, ray.position);
  if (!leave_surface<Law>(ray, depth, before, after, down ? T(-1) : T(1))) {
    route.status = Status::critical;
    return false;
  }
  if constexpr (State::dynamic) {
    const Elastic rock = isotropic_part(layer, ray.position);
    const Complex<double> factor = {reflector.coefficient, 0};
    apply_coefficients(route, {rock, rock, event.wave, true, {factor, factor}, -1 - event.reflector},
                       downward_normal(depth), incident, reciprocal(ray_slowness_in<Law>(before, incident)),
                       reciprocal(ray_slowness_in<Law>(after, ray.slowness)), ray);
  }
  route.take_event();
  route.as_wave = event.wave;
  route.begin_leg(LegStart::reflection, down ? 1 : 0);
  return true;
}

}  // namespace raytrace::physics
