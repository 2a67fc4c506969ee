#pragma once

#include "kernels/atomic.hpp"
#include "kernels/tube.hpp"
#include "math/cubic.hpp"
#include "math/ruler.hpp"

namespace raytrace::kernels {

struct Receiver {
  double x, z;
  int unit;
  int unit_over;  ///< the unit above, for one on an interface; else -1
  int index;      ///< in the survey
};

/// One shot's receivers, sorted along the axis on which they spread furthest.
struct Spread {
  const Receiver* receivers;
  Ruler<double> positions;
  bool along_x;
  float low, high;  ///< their range on the other axis
};

/// Parameters of rays that pass a receiver on either side; equal if none are known.
struct Bracket {
  double negative, positive;

  RT_INLINE bool is_open() const { return abs(positive - negative) > 4 * epsilon<double> * abs(positive); }

  RT_INLINE void narrow(double parameter, double aside) {
    if ((parameter - negative) * (positive - parameter) > 0) (aside < 0 ? negative : positive) = parameter;
  }
};

/// A guess at a ray that joins a shot to a receiver.
struct Candidate {
  double parameter, time;
  Receiver receiver;
  int fan;
  std::uint32_t history;  ///< the leg on which it passes the receiver
  Bracket bracket;
};

/// Finds the receivers in each tube. Across a tube, a receiver's distance from the ray is a smooth function
/// of the fan's parameter, with slope -q. Its Hermite cubic also shows the two roots beside a caustic, which
/// the sign of the distance alone would hide.
struct SeekReceivers {
  const Fan* fans;
  const Tube* tubes;
  Gauge gauge;
  const Spread* spreads;  ///< by shot
  Candidate* candidates;
  int room;
  int* count;  ///< may exceed the room

  RT_INLINE void operator()(int index) const {
    const Tube& tube = tubes[index];
    const Node* a = tube.a;
    const Node* b = tube.b;
    if (a->history != b->history) return;
    do {
      const Leg leg_a = leg_from(a);
      const Leg leg_b = leg_from(b);
      if (a->complete && leg_a.first != leg_a.last && leg_b.first != leg_b.last) search(tube, leg_a, leg_b);
      a = leg_a.last;
      b = leg_b.last;
    } while (enter_next_leg(a, b));
  }

 private:
  struct Leg {
    const Node *first, *last;
  };

  /// How a ray passes a receiver.
  struct Approach {
    double aside, q, time;
  };

  RT_INLINE static Leg leg_from(const Node* first) {
    const Node* last = first;
    while (!last->ends_leg) ++last;
    return {first, last};
  }

  RT_INLINE static bool is_ahead(const Receiver& receiver, const Node& of) {
    return (receiver.x - of.x) * of.px + (receiver.z - of.z) * of.pz >= 0;
  }

  /// Whether the leg comes nearest to the receiver between this node and the next, or beyond its own ends.
  RT_INLINE static bool passes(const Leg& leg, const Node* node, const Receiver& receiver) {
    return (node == leg.first || is_ahead(receiver, *node)) &&
           (node + 1 == leg.last || !is_ahead(receiver, node[1]));
  }

  RT_INLINE static Approach approach(const Node* node, const Receiver& receiver) {
    const Bearing before = Bearing::from(node[0], receiver.x, receiver.z);
    const Bearing after = Bearing::from(node[1], receiver.x, receiver.z);
    const double share = before.ahead <= 0  ? 0
                         : after.ahead >= 0 ? 1
                                            : before.ahead / (before.ahead - after.ahead);
    const auto mix = [&](double early, double late) { return early + share * (late - early); };
    return {mix(before.aside, after.aside), mix(before.q, after.q),
            mix(node[0].t + before.delay, node[1].t + after.delay)};
  }

  /// Follows the ray whose leg lasts longer, so that no part of the tube is left out.
  RT_INLINE void search(const Tube& tube, const Leg& a, const Leg& b) const {
    const Spread& spread = spreads[fans[tube.fan].shot];
    const bool a_leads = a.last->t >= b.last->t;
    const Leg lead = a_leads ? a : b;
    const Leg other = a_leads ? b : a;
    const bool dies =
        a.last->status == physics::Status::critical || b.last->status == physics::Status::critical;
    const Node* abreast = other.first;
    const float reach = 1.5F * gauge.spacing;
    for (const Node* node = lead.first; node != lead.last; ++node) {
      while (abreast + 1 != other.last && abreast[1].t <= node->t) ++abreast;
      const float Node::*along = spread.along_x ? &Node::x : &Node::z;
      const float Node::*across = spread.along_x ? &Node::z : &Node::x;
      if (min(node[0].*across, node[1].*across) > spread.high + reach) continue;
      if (max(node[0].*across, node[1].*across) < spread.low - reach) continue;
      const double end = max(node[0].*along, node[1].*along) + reach;
      int i = spread.positions.passed(min(node[0].*along, node[1].*along) - reach);
      for (; i < spread.positions.count && spread.positions.marks[i] <= end; ++i) {
        const Receiver& receiver = spread.receivers[i];
        const bool in_reach = receiver.unit == node->unit || (dies && receiver.unit_over == node->unit);
        if (!in_reach || !passes(lead, node, receiver)) continue;
        if (min(square(receiver.x - node->x) + square(receiver.z - node->z),
                square(receiver.x - node[1].x) + square(receiver.z - node[1].z)) > square(reach))
          continue;
        const Node* beside = abreast;
        while (beside != other.first && !is_ahead(receiver, *beside)) --beside;
        while (beside + 1 != other.last && is_ahead(receiver, beside[1])) ++beside;
        propose(tube, receiver, node->history, approach(a_leads ? node : beside, receiver),
                approach(a_leads ? beside : node, receiver));
      }
    }
  }

  RT_INLINE void propose(const Tube& tube, const Receiver& receiver, std::uint32_t history, const Approach& a,
                         const Approach& b) const {
    const Fan& fan = fans[tube.fan];
    // The arrival of no length at a receiver on the shot needs no search.
    const bool on_shot = abs(receiver.x - fan.launch.x) + abs(receiver.z - fan.launch.z) <= 1e-4 * gauge.fine;
    if (on_shot && min(a.time, b.time) < 1e-6 * fan.launch.stop_time) return;
    const Bracket bracket = {a.aside < 0 ? tube.from : tube.to, b.aside < 0 ? tube.from : tube.to};
    const auto add = [&](double share) {
      const int place = atomic_add(count, 1);
      if (place >= room) return;
      candidates[place] = {tube.from + share * (tube.to - tube.from),
                           max(a.time + share * (b.time - a.time), 0.0),
                           receiver,
                           tube.fan,
                           history,
                           bracket};
    };

    const double width = (tube.to - tube.from) * fan.q_scale();
    const auto aside = Cubic<double>::hermite(a.aside, b.aside - a.aside, -a.q * width, -b.q * width);
    const Turns<double> turns(aside, 0, 1);
    bool found = false;
    double low = 0;
    for (int part = 0; part < 3; ++part) {
      const double high = part == 0 ? turns.first : part == 1 ? turns.second : 1;
      if ((aside(low) < 0) != (aside(high) < 0)) {
        add(root_between(aside, low, high));
        found = true;
      }
      low = high;
    }
    if (found) return;

    // Near misses may be hits: the cubic is not exact at a caustic, and a fan's last ray has no neighbour.
    const double turn = turns.first > 0 ? turns.first : turns.second;
    if (turn > 0 && turn < 1 && abs(aside(turn)) < 0.005 * gauge.spacing) {
      add(turn - 0.2);
      add(turn + 0.2);
    } else if (min(abs(a.aside), abs(b.aside)) < gauge.fine) {
      add(abs(a.aside) < abs(b.aside) ? 0 : 1);
    }
  }
};

}  // namespace raytrace::kernels
