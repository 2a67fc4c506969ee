#pragma once

#include "physics/interface.hpp"
#include "physics/rk4.hpp"

/// A head wave runs along its refractor at the velocity just below, then leaves at the critical angle.
namespace raytrace::physics {

/// Where a head wave's formulas next change: at a wall, or at a knot of its refractor or of a top below,
/// where a layer may pinch out or open.
template <class T>
RT_INLINE T next_knot(const Layers<T>& earth, const LayeredRoute<T>& route, T x) {
  const bool leftward = route.glide < 0;
  const Block<T>& block = earth.blocks[route.in_block];
  T knot = leftward ? block.left : block.right;
  for (int top = route.refractor; top <= route.layer + 1; ++top) {
    const Curve<T>& curve = earth.layers[top].top;
    const CurvePiece<T>& piece = curve.pieces[strip_at(curve.pieces, curve.count, x, leftward)];
    knot = leftward ? max(knot, piece.left) : min(knot, piece.right);
  }
  return knot;
}

/// One step along the refractor. It ends at the next knot.
template <class T, class State>
RT_INLINE Hit<T> glide(const Layers<T>& earth, State start, const LayeredRoute<T>& route, T duration,
                       Step<State>& step) {
  const Curve<T>& curve = earth.layers[route.refractor].top;
  const CurvePiece<T> piece = curve.pieces[strip_at(curve.pieces, curve.count, start.x, route.glide < 0)];
  const Block<T>& block = earth.blocks[route.in_block];
  const auto rate = [&](const State& at) {
    const Horner<T> depth = depth_at(piece, at.x);
    const Contact<T> contact = Contact<T>::on(depth);
    const T speed =
        static_cast<T>(route.glide) * sample(block.velocity(route.as_wave), at.x, depth.value).value;
    return State{speed * contact.ex, speed * contact.ez};
  };
  rk4(start, duration, rate, step);

  const auto slowness = [](const State& moving, T component) {
    return component / (square(moving.x) + square(moving.z));
  };
  step.start.px = slowness(step.first_rate, step.first_rate.x);
  step.start.pz = slowness(step.first_rate, step.first_rate.z);
  step.change.px = slowness(step.last_rate, step.last_rate.x) - step.start.px;
  step.change.pz = slowness(step.last_rate, step.last_rate.z) - step.start.pz;
  step.first_rate.px = step.last_rate.px = step.change.px / duration;
  step.first_rate.pz = step.last_rate.pz = step.change.pz / duration;

  const Cubic<T> x = step.track(&State::x);
  const T knot = next_knot(earth, route, start.x);
  Hit<T> hit;
  hit.consider(Boundary::floor, first_closing(step.track(&State::z).below(earth.height), earth.slack));
  hit.consider(Boundary::knot, first_closing(route.glide < 0 ? x.above(knot) : x.below(knot), T(0)));
  return hit;
}

/// Sends the ray up from where it is on the refractor. Its paraxial ray is the one shed a second later.
template <class T, class State>
RT_INLINE bool shed(const Layers<T>& earth, const Site<T>& site, State& ray, LayeredRoute<T>& route) {
  if (site.upper < 0) {
    route.status = Status::top;
    return false;
  }
  const Contact<T>& contact = site.contact;
  const Sample<T> below = sample(earth.blocks[route.in_block].velocity(route.as_wave), ray.x, ray.z);
  const T speed = static_cast<T>(route.glide) * below.value;
  route.enter(earth, site.upper, ray.x, route.glide < 0);
  const Sample<T> above = sample(earth.blocks[route.in_block].velocity(route.as_wave), ray.x, ray.z);
  ray.px = contact.ex / speed;
  ray.pz = contact.ez / speed;
  if (!refract(ray, contact, below.value, above.value, T(-1))) {
    route.status = Status::critical;
    return false;
  }
  if constexpr (State::dynamic) {
    match(ray, above, contact, Footprint<T>{speed, 1, -contact.along(below.dx, below.dz) / below.value});
  }
  route.glide = 0;
  route.glide_time = -1;
  route.take_event();
  route.begin_leg(Meeting::shedding, site.facet);
  return true;
}

/// After a step along the refractor: puts the ray back on it, and sheds it when its time is up.
/// Returns whether a new leg begins.
template <class T, class State>
RT_INLINE bool end_glide_step(const Layers<T>& earth, State& ray, LayeredRoute<T>& route, T from_x,
                              Boundary boundary) {
  const bool leftward = route.glide < 0;
  if (boundary == Boundary::knot) ray.x = next_knot(earth, route, from_x);
  const Site<T> site(earth, route.refractor, ray.x, leftward);
  ray.z = min(site.depth, earth.height);
  route.slope_met = site.slope;
  // At the tip of a wedge the layer to run in is the one that lies ahead.
  const T ahead = ray.x + static_cast<T>(route.glide) * T(1e-6) * earth.width;
  const T depth_ahead = depth_at(earth.layers[route.refractor].top, ahead).value;
  route.enter(earth, earth.layer_below(route.refractor, ahead, depth_ahead), ray.x, leftward);
  if (boundary == Boundary::floor) {
    route.status = Status::bottom;
  } else if (leftward ? ray.x <= 0 : ray.x >= earth.width) {
    route.status = leftward ? Status::left : Status::right;
  } else if (!(sample(earth.blocks[route.in_block].velocity(route.as_wave), ray.x, ray.z).value > 0)) {
    route.status = Status::critical;
  }
  return route.running() && route.glide_time <= 0 && shed(earth, site, ray, route);
}

}  // namespace raytrace::physics
