#pragma once

#include "physics/integrate/stepper.hpp"
#include "physics/media/layered/layered_route.hpp"
#include "physics/paraxial.hpp"
#include "physics/scatter/phase_matching.hpp"

/// A head wave comes to its refractor from the slower side at the critical angle. It runs along it, at the
/// speed of a ray that way in whichever side is faster, for the time that it was launched with. Then it
/// leaves into the slower side at the critical angle.
///
/// Where the side above is the faster, its critical angle is a right angle. So there the wave also comes and
/// goes by rays that graze the refractor from above, if they curve away from it, as P does round the core.
namespace raytrace::physics {

/// Speeds within this share of each other, as across a boundary where only the gradient jumps, differ by
/// rounding. The side below then counts as the faster.
template <class T>
RT_INLINE bool is_faster_above(T above, T below) {
  constexpr T same_speed = T(1e-6);
  return above > below * (1 + same_speed);
}

/// The same for a ray's own side of an interface, against the far one.
template <class T>
RT_INLINE bool is_own_side_faster(T own, T far, bool from_above) {
  return from_above ? is_faster_above(own, far) : !is_faster_above(far, own);
}

/// The search finds the critical ray to the last digit, which leaves its sine this near 1 where rays part
/// fast.
inline constexpr double critical_sine_error = 1e-6;

/// The sine from the normal that a ray's head wave would have in the far layer; -1 unless that is the faster,
/// or the ray is a head wave's and grazes it from above.
template <class L, class T, class State>
RT_INLINE T sine_in_refractor(const Layers<T>& earth, const InterfacePoint<T>& point, const State& ray,
                              const LayeredRoute<T>& route, int far) {
  const T along = point.basis.along(ray.slowness);
  const Vec<T, 2> way = (along < 0 ? T(-1) : T(1)) * point.basis.tangent;
  const T speed = earth.template speed_in<L>(far, route.event->wave, ray.position, way);
  const T own = earth.template speed_in<L>(route.layer, route.event->wave, ray.position, way);
  const T drifted =  // 1 on an exact ray
      norm(ray.slowness) *
      L::phase_speed(route.template rock_at<L>(earth, ray.position), normalised(ray.slowness));
  const bool from_above = far > route.layer;
  if (!is_own_side_faster(own, speed, from_above)) return abs(along) / drifted * speed;
  const T sine = abs(along) / drifted * own;
  return from_above && route.awaits_head_wave() && abs(sine - 1) <= T(critical_sine_error) ? sine : -1;
}

/// Whether a head wave that grazed its refractor, and has left, now goes through it from the faster side. Its
/// reverse would end here, having met the refractor from the slower side, so it must end too.
template <class L, class T, class State>
RT_INLINE bool recrosses_refractor(const Layers<T>& earth, const InterfacePoint<T>& point, const State& ray,
                                   const LayeredRoute<T>& route, int far) {
  if (!route.grazed) return false;
  const Event& head = route.event[-1];
  const auto speed = [&](int layer) {
    return earth.template speed_in<L>(layer, head.wave, ray.position,
                                      (ray.slowness.x < 0 ? T(-1) : T(1)) * point.basis.tangent);
  };
  return head.names_top_between(earth.formation_of(point.upper), earth.formation_of(point.lower)) &&
         is_own_side_faster(speed(route.layer), speed(far), far > route.layer);
}

/// Puts a ray that is on its refractor in the layer on the faster side.
template <class L, class T>
RT_INLINE void take_faster_side(const Layers<T>& earth, const Vec<T, 2>& position, LayeredRoute<T>& route) {
  // At the tip of a wedge the layers that count are those that lie ahead: by this share of the model's width,
  // which float32 still tells from the tip.
  constexpr T look_ahead = T(1e-6);
  RefractorRun<T>& run = route.refractor;
  const T x = position.x + static_cast<T>(run.heading) * look_ahead * earth.size.x;
  const Horner<T> depth = depth_at(earth.layers[run.top].top, x);
  const Vec<T, 2> ahead = {x, depth.value}, way = run.way(InterfaceBasis<T>::on(depth));
  const int upper = earth.layer_above(run.top, ahead);
  const int lower = earth.layer_below(run.top, ahead);
  const bool above = is_faster_above(earth.template speed_in<L>(upper, route.as_wave, position, way),
                                     earth.template speed_in<L>(lower, route.as_wave, position, way));
  route.enter(earth, above && upper >= 0 ? upper : lower, position.x, run.leftward());
  run.slower = route.layer == lower ? upper : lower;
}

/// `lower` is the layer under the ray.
template <class L, class T>
RT_INLINE void start_along_refractor(const Layers<T>& earth, int lower, const Vec<T, 2>& position,
                                     int heading, LayeredRoute<T>& route) {
  route.refractor.heading = heading;
  route.refractor.top = lower;
  while (earth.layers[route.refractor.top].formation > route.event->formation) --route.refractor.top;
  route.as_wave = route.event->wave;
  route.scattered.product = unknown_coefficient();
  take_faster_side<L>(earth, position, route);
}

/// A ray at its head wave's refractor runs along it if it came at the critical angle, and else ends.
/// Returns whether a new leg begins.
template <class L, class T, class State>
RT_INLINE bool meet_refractor(const Layers<T>& earth, const InterfacePoint<T>& point, T sine,
                              const State& ray, LayeredRoute<T>& route) {
  // At a kink that is no corner the sine jumps, by the kink times up to the ratio of the speeds.
  constexpr T greatest_ratio = 10;
  if (!route.awaits_head_wave() || abs(sine - 1) > T(critical_sine_error) + greatest_ratio * point.ripple) {
    route.status = sine > 1 ? Status::critical : Status::subcritical;
    return false;
  }
  const bool from_above = route.layer < point.lower;
  start_along_refractor<L>(earth, point.lower, ray.position, point.basis.along(ray.slowness) < 0 ? -1 : 1,
                           route);
  route.grazed = from_above && route.refractor_side() < 0;
  route.begin_leg(LegStart::onto_refractor, point.facet);
  return true;
}

/// Where a head wave's formulas next change: at a wall on either side, or at a knot of a top of those sides
/// or between them, where a layer may pinch out or open.
template <class T>
RT_INLINE T next_knot(const Layers<T>& earth, const LayeredRoute<T>& route, T x) {
  const bool leftward = route.refractor.leftward();
  T knot = leftward ? 0 : earth.size.x;
  const auto end_at = [&](const auto& strip) {
    knot = leftward ? max(knot, strip.left) : min(knot, strip.right);
  };
  const int slower = route.refractor.slower;
  end_at(earth.blocks[route.in_block]);
  if (slower >= 0) end_at(earth.blocks[earth.block_at(slower, x, leftward)]);
  for (int top = max(min(route.layer, slower), 0); top <= max(route.layer, slower) + 1; ++top) {
    const Curve<T>& curve = earth.layers[top].top;
    end_at(curve.pieces[strip_at(curve.pieces, curve.count, x, leftward)]);
  }
  return knot;
}

/// One step along the refractor, of at most `duration`. Only the position is integrated: the slowness is that
/// of the motion, and changes evenly over the step.
template <class L, class T, class Stepper, class State, class Step>
RT_INLINE Hit<T> step_along_refractor(const Layers<T>& earth, const Stepper& stepper, const State& start,
                                      const LayeredRoute<T>& route, T duration, Step& step) {
  assert(route.on_refractor());
  constexpr T instant = T(1e-20);  // a run of no time still takes a step, whose rates must be finite
  const RefractorRun<T>& run = route.refractor;
  const Curve<T>& curve = earth.layers[run.top].top;
  const CurvePiece<T> piece =
      curve.pieces[strip_at(curve.pieces, curve.count, start.position.x, run.leftward())];
  const Block<T>* slower =  // it may overtake within the step
      run.slower < 0 ? nullptr : earth.blocks + earth.block_at(run.slower, start.position.x, run.leftward());
  step = take_step(stepper, start, max(min(duration, run.time_left), instant), [&](const State& at, Stage) {
    const Horner<T> depth = depth_at(piece, at.position.x);
    const Vec<T, 2> point = {at.position.x, depth.value}, way = run.way(InterfaceBasis<T>::on(depth));
    T speed = speed_along<L>(earth.blocks[route.in_block], route.as_wave, point, way);
    if (slower != nullptr) speed = max(speed, speed_along<L>(*slower, route.as_wave, point, way));
    return State{.position = speed * way, .slowness = {}};
  });

  const auto slowness_of = [&](const State& rate, const Vec<T, 2>& position) {
    if constexpr (L::isotropic) return reciprocal(rate.position);
    return L::slowness_toward(route.template rock_at<L>(earth, position), normalised(rate.position));
  };
  step.start.slowness = slowness_of(step.first_rate, start.position);
  step.change.slowness =
      slowness_of(step.last_rate, start.position + step.change.position) - step.start.slowness;
  step.first_rate.slowness = step.last_rate.slowness = step.change.slowness / step.duration;

  const Vec<Cubic<T>, 2> path = step.position();
  const T knot = next_knot(earth, route, start.position.x);
  Hit<T> hit;
  hit.consider(Boundary::floor, first_closing(path.z.below(earth.size.z), earth.slack));
  hit.consider(Boundary::knot, first_closing(run.leftward() ? path.x.above(knot) : path.x.below(knot), T(0)));
  return hit;
}

/// Sends the ray into the slower side from where it is on the refractor. Its paraxial ray is the one that
/// leaves a second later.
///
/// The air carries no wave, nor a fluid S, yet a receiver on the refractor gets it. So there the ray leaves
/// as if into rock of half the speed, and ends at once: that leg of no length is what a search aims.
template <class L, class T, class State>
RT_INLINE void leave_refractor(const Layers<T>& earth, const InterfacePoint<T>& point, State& ray,
                               LayeredRoute<T>& route) {
  const bool upward = route.refractor_side() > 0;
  const int next = upward ? point.upper : point.lower;
  const InterfaceBasis<T>& basis = point.basis;
  const Vec<T, 2> way = route.refractor.way(basis);
  const auto fast = route.template rock_at<L>(earth, ray.position);
  auto slow = L::slowed(fast, T(0.5));
  if (earth.template speed_in<L>(next, route.as_wave, ray.position, way) > 0) {
    route.enter(earth, next, ray.position.x, route.refractor.leftward());
    slow = route.template rock_at<L>(earth, ray.position);
  } else {
    route.status = next < 0 ? Status::top : Status::critical;
  }

  ray.slowness = L::slowness_toward(fast, way);
  const Kinematic<T, 2> running = {ray.position, ray.slowness};
  if (!L::refract(ray.slowness, basis, fast, slow, upward ? T(-1) : T(1))) route.status = Status::critical;
  if constexpr (State::dynamic) {
    const Kinematic<T, 2> rate = rate_in<L>(fast, running);
    const T speed = basis.along(rate.position);
    match_phase<L>(
        ray, slow, basis,
        {speed, 1, basis.along(rate.slowness) + basis.across(running.slowness) * basis.curvature * speed});
  }
  route.refractor = {};
  route.take_event();
  route.begin_leg(LegStart::off_refractor, point.facet);
}

/// Sends the ray off along the refractor's tangent, into the faster side above. If that is not the faster, or
/// rays there do not curve away from the refractor, it ends on a leg of no length, with its event untaken.
template <class L, class T, class State>
RT_INLINE void leave_grazing(const Layers<T>& earth, const InterfacePoint<T>& point, State& ray,
                             LayeredRoute<T>& route) {
  // Radians off the tangent, where phase matching is 0 / 0. It costs the time a share of its square.
  constexpr T lift = T(1e-6);
  // Over the model's width a ray must turn from the refractor by more than this, or it only runs along it.
  constexpr T least_turn = T(1e-4);
  const InterfaceBasis<T>& basis = point.basis;
  const auto rock = route.template rock_at<L>(earth, ray.position);
  const T heading = static_cast<T>(route.refractor.heading);
  ray.slowness = L::slowness_toward(rock, basis.vector(heading, -lift) / sqrt(1 + lift * lift));
  const Kinematic<T, 2> state = {ray.position, ray.slowness}, rate = rate_in<L>(rock, state);
  const Vec<T, 2> acceleration = rate_of_variation<L>(state, rock, rate).position;
  const T speed = norm(rate.position);
  const T curvature_apart = basis.curvature - basis.across(acceleration) / square(speed);
  const bool leaves = route.refractor_side() < 0 && curvature_apart * earth.size.x > least_turn;
  if constexpr (State::dynamic) {
    // The paraxial ray starts on this one, and turns from it as the two curvatures differ.
    ray.Q = 0;
    ray.P = 1;
    const T turn_a_P = rate_in<L>(rock, ray).Q / (norm(ray.slowness) * square(speed));
    ray.P = -heading * curvature_apart * speed / turn_a_P;
  }
  route.refractor = {};
  if (leaves) {
    route.grazed = true;
    route.take_event();
  } else {
    route.status = Status::no_turn;
  }
  route.begin_leg(LegStart::off_refractor, leaves ? point.facet : -1);
}

/// After a step from `from_x` along the refractor: puts the ray back on it, and sends it off if its time is
/// over. Returns whether a new leg begins.
template <class L, class T, class State>
RT_INLINE bool follow_refractor(const Layers<T>& earth, Boundary boundary, T from_x, T spent, State& ray,
                                LayeredRoute<T>& route) {
  RefractorRun<T>& run = route.refractor;
  run.time_left = max(run.time_left - spent, T(0));
  T& x = ray.position.x;
  if (boundary == Boundary::knot) x = next_knot(earth, route, from_x);
  const InterfacePoint<T> point(earth, run.top, x, run.leftward());
  ray.position.z = min(point.depth, earth.size.z);
  route.slope_met = point.slope;
  take_faster_side<L>(earth, ray.position, route);

  if (boundary == Boundary::floor) {
    route.status = Status::bottom;
  } else if (run.leftward() ? x <= 0 : x >= earth.size.x) {
    route.status = run.leftward() ? Status::left : Status::right;
  } else if (!(earth.blocks[route.in_block].velocity_at(route.as_wave, ray.position).value > 0)) {
    route.status = Status::critical;
  }
  if (!route.running() || run.time_left > 0) return false;
  if (run.leaves_grazing) {
    leave_grazing<L>(earth, point, ray, route);
  } else {
    leave_refractor<L>(earth, point, ray, route);
  }
  return true;
}

}  // namespace raytrace::physics
