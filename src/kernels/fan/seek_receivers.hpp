#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/fan/candidate.hpp"
#include "kernels/fan/tube.hpp"
#include "math/cubic.hpp"
#include "math/ruler.hpp"

namespace raytrace::kernels {

/// One shot's receivers, sorted along the axis on which they spread furthest.
struct Spread {
  const Receiver* receivers;
  Ruler<double> positions;
  int axis;
  float low, high;  ///< their range on the other axis
};

/// Finds the receivers in each tube. Across a tube, a receiver's distance n from the ray is a smooth function
/// of the ray parameter, with slope -Q. Its Hermite cubic also shows the two roots beside a caustic, which
/// the sign of n alone would hide.
struct SeekReceivers {
  const Fan* fans;
  const Tube* tubes;
  SearchLengths lengths;
  const Spread* spreads;  ///< by shot
  Candidate* candidates;
  int capacity;
  int* count;      ///< may exceed the capacity
  int shares = 1;  ///< of a tube

  RT_INLINE void operator()(int index) const {
    const TubeShare share(index, shares);
    const Tube& tube = tubes[share.tube];
    const RayPoint* a = tube.a;
    const RayPoint* b = tube.b;
    if (a->history != b->history) return;
    do {
      const Leg leg_a = leg_from(a);
      const Leg leg_b = leg_from(b);
      const bool arrives = a->events_left <= (fans[tube.fan].may_end_at_receiver ? 1 : 0);
      if (arrives && leg_a.first != leg_a.last && leg_b.first != leg_b.last)
        search(tube, share, leg_a, leg_b);
      a = leg_a.last;
      b = leg_b.last;
    } while (enter_next_leg(a, b));
  }

 private:
  /// A tube is at most a ray spacing wide and its points as far apart, so what it holds is within the
  /// diagonal.
  static constexpr float reach_in_spacings = 1.5F;
  /// The cubic is not exact at a caustic. Where it turns back this near the receiver, in ray spacings, two
  /// rays may be there, and one is tried so far to either side, in shares of the tube.
  static constexpr double near_caustic = 0.005;
  static constexpr double beside_caustic = 0.2;
  /// A ray to a receiver on the shot has no length if it takes under this share of the stop time, which is
  /// the rounding of a point's time.
  static constexpr double no_time = 1e-6;

  struct Leg {
    const RayPoint *first, *last;
  };

  /// How a ray passes a receiver.
  struct Approach {
    double n, Q, time;
  };

  RT_INLINE static Leg leg_from(const RayPoint* first) {
    const RayPoint* last = first;
    while (!last->ends_leg) ++last;
    return {first, last};
  }

  RT_INLINE static Vec<double, 2> offset(const Receiver& receiver, const RayPoint& from) {
    return receiver.position - vec_cast<double>(from.position);
  }

  RT_INLINE static bool is_ahead(const Receiver& receiver, const RayPoint& of) {
    return dot(offset(receiver, of), vec_cast<double>(of.ray_slowness)) >= 0;
  }

  /// Whether the leg comes nearest to the receiver between this point and the next, or beyond its own ends.
  RT_INLINE static bool passes(const Leg& leg, const RayPoint* point, const Receiver& receiver) {
    return (point == leg.first || is_ahead(receiver, *point)) &&
           (point + 1 == leg.last || !is_ahead(receiver, point[1]));
  }

  /// The point of a leg after which it passes the receiver, from a guess at it.
  RT_INLINE static const RayPoint* point_before(const Receiver& receiver, const Leg& leg,
                                                const RayPoint* point) {
    while (point != leg.first && !is_ahead(receiver, *point)) --point;
    while (point + 1 != leg.last && is_ahead(receiver, point[1])) ++point;
    return point;
  }

  RT_INLINE static Approach approach(const RayPoint* point, const Receiver& receiver) {
    const RayCentred before(point[0], receiver.position);
    const RayCentred after(point[1], receiver.position);
    const double share = before.s <= 0 ? 0 : after.s >= 0 ? 1 : before.s / (before.s - after.s);
    const auto mix = [&](double early, double late) { return early + share * (late - early); };
    return {mix(before.n, after.n), mix(before.Q, after.Q),
            mix(point[0].t + before.delay, point[1].t + after.delay)};
  }

  /// Calls visit(receiver) for those within reach of a point or the next.
  template <class Visit>
  RT_INLINE void for_receivers_near(const Spread& spread, const RayPoint* point, Visit visit) const {
    const float reach = reach_in_spacings * lengths.ray_spacing;
    const auto least = [&](int axis) { return min(point[0].position[axis], point[1].position[axis]); };
    const auto most = [&](int axis) { return max(point[0].position[axis], point[1].position[axis]); };
    if (least(1 - spread.axis) > spread.high + reach || most(1 - spread.axis) < spread.low - reach) return;
    const double end = most(spread.axis) + reach;
    for (int i = spread.positions.passed(least(spread.axis) - reach);
         i < spread.positions.count && spread.positions.marks[i] <= end; ++i) {
      const Receiver& receiver = spread.receivers[i];
      if (min(squared_norm(offset(receiver, point[0])), squared_norm(offset(receiver, point[1]))) <=
          square(reach))
        visit(receiver);
    }
  }

  /// Follows the ray whose leg lasts longer, so that no part of the tube is left out.
  RT_INLINE void search(const Tube& tube, const TubeShare& share, const Leg& a, const Leg& b) const {
    const bool a_leads = a.last->t >= b.last->t;
    const Leg lead = a_leads ? a : b;
    const Leg other = a_leads ? b : a;
    const RayPoint* abreast = other.first;
    for (int i = share.first; i < lead.last - lead.first; i += share.stride) {
      const RayPoint* point = lead.first + i;
      while (abreast + 1 != other.last && abreast[1].t <= point->t) ++abreast;
      for_receivers_near(spreads[fans[tube.fan].shot], point, [&](const Receiver& receiver) {
        const bool reachable =
            receiver.touches(point->formation) && (point->events_left == 0 || receiver.on_boundary);
        if (!reachable || !passes(lead, point, receiver)) return;
        const RayPoint* beside = point_before(receiver, other, abreast);
        propose(tube, receiver, point->history, approach(a_leads ? point : beside, receiver),
                approach(a_leads ? beside : point, receiver));
      });
    }
  }

  RT_INLINE void propose(const Tube& tube, const Receiver& receiver, std::uint32_t history, const Approach& a,
                         const Approach& b) const {
    const Fan& fan = fans[tube.fan];
    // The arrival of no length at a receiver on the shot needs no search.
    if (taxicab_norm(receiver.position - fan.launch.position) <= lengths.rounding &&
        min(a.time, b.time) < no_time * fan.launch.stop_time)
      return;
    const auto add = [&](double share) {
      const int place = atomic_add(count, 1);
      if (place >= capacity) return;
      candidates[place] = {.parameter = fan.within(tube.from + share * (tube.to - tube.from)),
                           .time = max(a.time + share * (b.time - a.time), 0.0),
                           .receiver = receiver,
                           .fan = tube.fan,
                           .history = history,
                           .bracket = {a.n < 0 ? tube.from : tube.to, b.n < 0 ? tube.from : tube.to}};
    };

    const double radians = (tube.to - tube.from) * fan.Q_scale();
    const auto n = Cubic<double>::hermite(a.n, b.n - a.n, -a.Q * radians, -b.Q * radians);
    bool found = false;
    for_each_root(n, [&](double share) {
      add(share);
      found = true;
    });
    if (found) return;

    // Near misses may be hits: beside a caustic, and on a fan's last ray, which has no neighbour.
    const Extrema<double> extrema(n, 0, 1);
    const double nearest = extrema.first > 0 ? extrema.first : extrema.second;
    if (nearest > 0 && nearest < 1 && abs(n(nearest)) < near_caustic * lengths.ray_spacing) {
      add(nearest - beside_caustic);
      add(nearest + beside_caustic);
    } else if (min(abs(a.n), abs(b.n)) < lengths.resolution) {
      add(abs(a.n) < abs(b.n) ? 0 : 1);
    }
  }
};

}  // namespace raytrace::kernels
