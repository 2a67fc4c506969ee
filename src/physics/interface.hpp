#pragma once

#include "physics/layers.hpp"
#include "physics/snell.hpp"

namespace raytrace::physics {

/// A point on a layer's top, and the layers that really lie above and below it.
template <class T>
struct Site {
  Contact<T> contact;
  T depth, slope;
  int upper, lower;
  int facet;  ///< rays that meet different sides of a kink are not neighbours

  RT_INLINE Site(const Layers<T>& earth, int top, T x, bool heading_left) {
    const Curve<T>& curve = earth.layers[top].top;
    const int piece = strip_at(curve.pieces, curve.count, x, heading_left);
    const Horner<T> here = depth_at(curve.pieces[piece], x);
    contact = Contact<T>::on(here);
    depth = here.value;
    slope = here.slope;
    upper = earth.layer_above(top, x, depth);
    lower = earth.layer_below(top, x, depth);
    facet = curve.kink > 0 ? piece : 0;
  }
};

/// Multiplies in an interface's coefficient. With the factor sqrt(rho' v' cos' / (rho v cos)), the
/// amplitude anywhere is the product times sqrt(rho v at the shot / rho v here) / spreading.
template <class T>
RT_INLINE void scatter(LayeredRoute<T>& route, const Layers<T>& earth, const Contact<T>& contact,
                       const Dynamic<T>& incident, const Dynamic<T>& leaving, int far_block, Wave outgoing,
                       bool reflected) {
  const Elastic here = earth.blocks[route.in_block].elastic(incident.x, incident.z);
  const Elastic beyond = far_block < 0 ? Elastic{} : earth.blocks[far_block].elastic(incident.x, incident.z);
  const T normal = contact.across(incident.px, incident.pz);
  route.scattered.scatter(here, beyond, contact.along(incident.px, incident.pz), normal, route.as_wave,
                          outgoing, reflected);
  const auto flux = [&](const Elastic& medium, Wave wave, T normal_slowness) {
    const double v = wave == Wave::p ? medium.vp : medium.vs;
    return medium.density * v * max(v * abs(normal_slowness), 1e-12);
  };
  route.scattered.product = route.scattered.product * sqrt(flux(reflected ? here : beyond, outgoing,
                                                                contact.across(leaving.px, leaving.pz)) /
                                                           flux(here, route.as_wave, normal));
}

/// A ray at its head wave's refractor runs along it if it came at the critical angle, and else ends.
template <class T, class State>
RT_INLINE bool meet_refractor(const Layers<T>& earth, const Site<T>& site, const State& ray,
                              LayeredRoute<T>& route) {
  const T along = site.contact.along(ray.px, ray.pz);
  const Block<T>& below = earth.blocks[earth.block_at(site.lower, ray.x, along < 0)];
  const T drift = sqrt(ray.px * ray.px + ray.pz * ray.pz) *
                  sample(earth.blocks[route.in_block].velocity(route.as_wave), ray.x, ray.z).value;
  const T sine = abs(along) / drift * sample(below.velocity(route.event->wave), ray.x, ray.z).value;
  if (route.glide_time < 0 || abs(sine - 1) > T(1e-3)) {
    route.status = sine > 1 ? Status::critical : Status::subcritical;
    return false;
  }
  route.glide = along < 0 ? -1 : 1;
  route.refractor = site.lower;
  while (earth.layers[route.refractor].unit > route.event->unit) --route.refractor;
  route.as_wave = route.event->wave;
  route.scattered.product = {not_a_number<double>, not_a_number<double>};
  route.enter(earth, site.lower, ray.x, along < 0);
  route.begin_leg(Meeting::refractor, site.facet);
  return true;
}

/// Takes a ray through, or back from, the top or bottom of its layer as its phase asks.
/// Returns whether a new leg begins; at a seam the old one goes on.
template <class T, class State>
RT_INLINE bool meet_interface(const Layers<T>& earth, State& ray, LayeredRoute<T>& route, bool down,
                              bool at_shot) {
  const Site<T> site(earth, down ? route.layer + 1 : route.layer, ray.x, ray.px < 0);
  ray.z = site.depth;
  route.slope_met = site.slope;
  const int far = down ? site.lower : site.upper;
  const bool named = route.events_left > 0 && earth.separates(route.event->unit, site.upper, site.lower);
  const bool reflected = named && route.next_is(Action::reflect) && !at_shot;
  const bool taken = reflected || (named && route.next_is(Action::transmit));
  const bool seam = !taken && far >= 0 && earth.layers[far].unit == route.in_unit;

  if (named && down && route.next_is(Action::head)) return meet_refractor(earth, site, ray, route);
  if (!reflected && (far < 0 || (down && site.depth >= earth.height))) {
    route.status = down ? Status::bottom : Status::top;
    return false;
  }
  if (down && !seam && route.must_turn_here()) {
    route.status = Status::no_turn;
    return false;
  }

  const Wave wave = taken ? route.event->wave : route.as_wave;
  const int far_block = far < 0 ? -1 : earth.block_at(far, ray.x, ray.px < 0);
  const State incident = ray;
  const Sample<T> before = sample(earth.blocks[route.in_block].velocity(route.as_wave), ray.x, ray.z);
  const Sample<T> after =
      sample(earth.blocks[reflected ? route.in_block : far_block].velocity(wave), ray.x, ray.z);
  if (!pass(ray, site.contact, before, after, down == reflected ? T(-1) : T(1))) {
    route.status = Status::critical;
    return false;
  }
  if constexpr (State::dynamic) {
    if (!seam) scatter(route, earth, site.contact, incident, ray, far_block, wave, reflected);
    if (reflected && std::isnan(route.first_bounce.x)) route.first_bounce = {ray.x, ray.z};
  }
  if (taken) route.take_event();
  route.as_wave = wave;
  route.enter(earth, reflected ? route.layer : far, ray.x, ray.px < 0);
  if (!seam) route.begin_leg(reflected ? Meeting::reflection : Meeting::transmission, site.facet);
  return !seam;
}

/// Takes a ray into the next block of its layer. Only the gradient jumps, which the paraxial ray feels.
template <class T, class State>
RT_INLINE void meet_wall(const Layers<T>& earth, State& ray, LayeredRoute<T>& route, int side) {
  const Block<T>& block = earth.blocks[route.in_block];
  ray.x = side < 0 ? block.left : block.right;
  if (ray.x <= 0 || ray.x >= earth.width) {
    route.status = side < 0 ? Status::left : Status::right;
    route.slope_met = 0;
    return;
  }
  route.in_block += side;
  if constexpr (State::dynamic) {
    const Contact<T> wall = Contact<T>::wall();
    const Footprint<T> print = footprint_of(ray, sample(block.velocity(route.as_wave), ray.x, ray.z), wall);
    match(ray, sample(earth.blocks[route.in_block].velocity(route.as_wave), ray.x, ray.z), wall, print);
  }
}

}  // namespace raytrace::physics
