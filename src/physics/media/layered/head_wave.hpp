#pragma once

#include "physics/integrate/stepper.hpp"
#include "physics/media/layered/layered_route.hpp"
#include "physics/scatter/phase_matching.hpp"

/// A head wave meets its refractor at the critical angle, runs along it at the isotropic velocity just below
/// for the time that it was launched with, then leaves at the critical angle.
namespace raytrace::physics {

/// A ray at its head wave's refractor runs along it if it came at the critical angle, and else ends.
/// Returns whether a new leg begins.
template <class T, class State>
RT_INLINE bool meet_refractor(const Layers<T>& earth, const InterfacePoint<T>& point, const State& ray,
                              LayeredRoute<T>& route) {
  // The search finds the critical ray to the last digit; this only allows for tracing it again in other
  // steps.
  constexpr T near_critical = T(1e-3);
  const T along = point.basis.along(ray.slowness);
  const Block<T>& below = earth.blocks[earth.block_at(point.lower, ray.position.x, along < 0)];
  const T drifted = norm(ray.slowness) * route.velocity_at(earth, ray.position).value;  // 1 on an exact ray
  const T sine = abs(along) / drifted * below.velocity_at(route.event->wave, ray.position).value;
  if (!route.awaits_head_wave() || abs(sine - 1) > near_critical) {
    route.status = sine > 1 ? Status::critical : Status::subcritical;
    return false;
  }
  route.refractor.heading = along < 0 ? -1 : 1;
  route.refractor.top = point.lower;
  while (earth.layers[route.refractor.top].formation > route.event->formation) --route.refractor.top;
  route.as_wave = route.event->wave;
  route.scattered.product = {not_a_number<double>, not_a_number<double>};
  route.enter(earth, point.lower, ray.position.x, along < 0);
  route.begin_leg(LegStart::onto_refractor, point.facet);
  return true;
}

/// Where a head wave's formulas next change: at a wall, or at a knot of its refractor or of a top below,
/// where a layer may pinch out or open.
template <class T>
RT_INLINE T next_knot(const Layers<T>& earth, const LayeredRoute<T>& route, T x) {
  const bool leftward = route.refractor.leftward();
  const Block<T>& block = earth.blocks[route.in_block];
  T knot = leftward ? block.left : block.right;
  for (int top = route.refractor.top; top <= route.layer + 1; ++top) {
    const Curve<T>& curve = earth.layers[top].top;
    const CurvePiece<T>& piece = curve.pieces[strip_at(curve.pieces, curve.count, x, leftward)];
    knot = leftward ? max(knot, piece.left) : min(knot, piece.right);
  }
  return knot;
}

/// One step along the refractor, of at most `duration`. Only the position is integrated: the slowness is that
/// of the motion, and changes evenly over the step.
template <class T, class Stepper, class State, class Step>
RT_INLINE Hit<T> step_along_refractor(const Layers<T>& earth, const Stepper& stepper, const State& start,
                                      const LayeredRoute<T>& route, T duration, Step& step) {
  assert(route.on_refractor());
  constexpr T instant = T(1e-20);  // a run of no time still takes a step, whose rates must be finite
  const RefractorRun<T>& run = route.refractor;
  const Curve<T>& curve = earth.layers[run.top].top;
  const CurvePiece<T> piece =
      curve.pieces[strip_at(curve.pieces, curve.count, start.position.x, run.leftward())];
  step = take_step(stepper, start, max(min(duration, run.time_left), instant), [&](const State& at) {
    const Horner<T> depth = depth_at(piece, at.position.x);
    const InterfaceBasis<T> basis = InterfaceBasis<T>::on(depth);
    const T speed =
        static_cast<T>(run.heading) * route.velocity_at(earth, {at.position.x, depth.value}).value;
    return State{.position = speed * basis.tangent, .slowness = {}};
  });

  const auto slowness_of = [](const State& rate) { return rate.position / squared_norm(rate.position); };
  step.start.slowness = slowness_of(step.first_rate);
  step.change.slowness = slowness_of(step.last_rate) - step.start.slowness;
  step.first_rate.slowness = step.last_rate.slowness = step.change.slowness / step.duration;

  const Vec<Cubic<T>, 2> path = step.position();
  const T knot = next_knot(earth, route, start.position.x);
  Hit<T> hit;
  hit.consider(Boundary::floor, first_closing(path.z.below(earth.size.z), earth.slack));
  hit.consider(Boundary::knot, first_closing(run.leftward() ? path.x.above(knot) : path.x.below(knot), T(0)));
  return hit;
}

/// Sends the ray up from where it is on the refractor. Its paraxial ray is the one that leaves a second
/// later. Returns whether a new leg begins.
template <class T, class State>
RT_INLINE bool leave_refractor(const Layers<T>& earth, const InterfacePoint<T>& point, State& ray,
                               LayeredRoute<T>& route) {
  if (point.upper < 0) {
    route.status = Status::top;
    return false;
  }
  const InterfaceBasis<T>& basis = point.basis;
  const Sample<T, 2> below = route.velocity_at(earth, ray.position);
  const T speed = static_cast<T>(route.refractor.heading) * below.value;
  route.enter(earth, point.upper, ray.position.x, route.refractor.leftward());
  const Sample<T, 2> above = route.velocity_at(earth, ray.position);
  ray.slowness = basis.tangent / speed;
  if (!Isotropic<2>::refract(ray.slowness, basis, below, above, T(-1))) {
    route.status = Status::critical;
    return false;
  }
  if constexpr (State::dynamic) {
    match_phase(ray, above, basis, {speed, 1, -basis.along(below.gradient) / below.value});
  }
  route.refractor = {};
  route.take_event();
  route.begin_leg(LegStart::off_refractor, point.facet);
  return true;
}

/// After a step from `from_x` along the refractor: puts the ray back on it, and sends it up if its time is
/// over. Returns whether a new leg begins.
template <class T, class State>
RT_INLINE bool follow_refractor(const Layers<T>& earth, Boundary boundary, T from_x, T spent, State& ray,
                                LayeredRoute<T>& route) {
  // At the tip of a wedge the layer to run in is the one that lies ahead: by this share of the model's width,
  // which float32 still tells from the tip.
  constexpr T look_ahead = T(1e-6);
  RefractorRun<T>& run = route.refractor;
  run.time_left = max(run.time_left - spent, T(0));
  T& x = ray.position.x;
  if (boundary == Boundary::knot) x = next_knot(earth, route, from_x);
  const InterfacePoint<T> point(earth, run.top, x, run.leftward());
  ray.position.z = min(point.depth, earth.size.z);
  route.slope_met = point.slope;
  const T ahead = x + static_cast<T>(run.heading) * look_ahead * earth.size.x;
  const T depth_ahead = depth_at(earth.layers[run.top].top, ahead).value;
  route.enter(earth, earth.layer_below(run.top, {ahead, depth_ahead}), x, run.leftward());

  if (boundary == Boundary::floor) {
    route.status = Status::bottom;
  } else if (run.leftward() ? x <= 0 : x >= earth.size.x) {
    route.status = run.leftward() ? Status::left : Status::right;
  } else if (!(route.velocity_at(earth, ray.position).value > 0)) {
    route.status = Status::critical;
  }
  return route.running() && run.time_left <= 0 && leave_refractor(earth, point, ray, route);
}

}  // namespace raytrace::physics
