#pragma once

#include "kernels/atomic.hpp"
#include "kernels/samplers.hpp"
#include "kernels/tube.hpp"
#include "physics/coefficients.hpp"

namespace raytrace::kernels {

struct FanRay {
  double parameter;
  int fan;
  /// Unless this is 0, the ray starts at its node of this number: `share` of the way from node a to node b.
  int first_node;
  const Node* a;
  const Node* b;
  double share;
};

/// Keeps the nodes of the rays of fans.
template <class Equations>
struct FanJob {
  using State = Equations;
  using T = typename State::Number;
  template <class N>
  struct Notes {
    N next;
  };
  struct Slot {
    Node* nodes;
    int count;
    physics::Caustics<T> caustics;
  };

  const Fan* fans;
  const FanRay* rays;
  T interval;
  int steps_a_node;  ///< if rays start on wavefronts
  Node* nodes;
  int room;      ///< nodes a ray
  int* cramped;  ///< counts the rays that needed more

  RT_INLINE physics::Launch launch(int index) const {
    const FanRay& ray = rays[index];
    physics::Launch launch = fans[ray.fan].at(ray.parameter);
    if (ray.first_node > 0) start_between(*ray.a, *ray.b, ray.share, launch);
    launch.first_step = ray.first_node * steps_a_node;
    return launch;
  }

  template <class Medium, class Ray>
  RT_INLINE void start(const Medium& medium, int index, double step, Ray& ray, Notes<T>& notes,
                       Slot& slot) const {
    const auto first = static_cast<T>(rays[index].first_node);
    notes.next = first + 1;
    slot = {nodes + static_cast<std::int64_t>(index) * room, 0, {0, 0}};
    if (ray.route.before_shedding()) return;
    add_boundary(medium, step, ray, false, slot);
    slot.nodes[0].t = static_cast<float>(first * interval);  // rounded as its neighbours' is
  }

  template <class Step, class Mask, class N, class Route>
  RT_INLINE void record(const Step& step, const Mask& active, Notes<N>& notes, Slot* slots,
                        const Route* routes) const {
    using Packet = typename State::template In<N>;
    at_even_times(step, active, interval, notes.next, [&](const Mask& due, const N& time, const N& share) {
      const Packet at = step.at(share);
      const N px_rate = step.track(&Packet::px).slope(share) / step.duration;
      const N pz_rate = step.track(&Packet::pz).slope(share) / step.duration;
      for_each_lane(due, [&](int i) {
        if (routes[i].before_shedding()) return;
        const State state = State::map([&](const N& all) { return lane(all, i); }, at);
        add(lane(time, i), state, curvature_of(state, lane(px_rate, i), lane(pz_rate, i)), routes[i], false,
            slots[i]);
      });
    });
  }

  template <class Medium, class Ray>
  RT_INLINE void new_leg(const Medium& medium, double step, const Ray& arrived, Ray& ray, Notes<T>& /*notes*/,
                         Slot& slot) const {
    if (!arrived.route.before_shedding()) add_boundary(medium, step, arrived, true, slot);
    slot.caustics.last_q = 0;  // a reflection turns q round without a caustic
    if (!ray.route.before_shedding()) add_boundary(medium, step, ray, false, slot);
  }

  template <class Medium, class Ray>
  RT_INLINE void finish(const Medium& medium, double step, const Ray& ray, Notes<T>& /*notes*/,
                        Slot& slot) const {
    add_boundary(medium, step, ray, true, slot);
    if (slot.count > room) atomic_add(cramped, 1);
  }

 private:
  /// The wavefront between two nodes is the arc that is square to both their rays.
  RT_INLINE static void start_between(const Node& a, const Node& b, double share, physics::Launch& launch) {
    const auto direction = [](const Node& node) {
      const double velocity = 1 / sqrt(square<double>(node.px) + square<double>(node.pz));
      return physics::Direction{node.px * velocity, node.pz * velocity};
    };
    const physics::Direction from = direction(a);
    const physics::Direction turn = {direction(b).x - from.x, direction(b).z - from.z};
    const physics::Direction heading = {from.x + share * turn.x, from.z + share * turn.z};
    const double dx = double{b.x} - a.x;
    const double dz = double{b.z} - a.z;
    const double bulge = share * (1 - share) * (dx * turn.x + dz * turn.z) / 2;
    launch.x = a.x + share * dx + bulge * heading.x;
    launch.z = a.z + share * dz + bulge * heading.z;
    launch.angle = std::atan2(heading.x, heading.z) / radians_per_degree;
  }

  template <class Medium, class Ray>
  RT_OUTLINE void add_boundary(const Medium& medium, double step, const Ray& ray, bool ends_leg,
                               Slot& slot) const {
    const State& state = ray.motion.state;
    const State rate = state.rate(medium.sample_at(ray.route, state.x, state.z));
    add(ray.time(static_cast<T>(step)), state, curvature_of(state, rate.px, rate.pz), ray.route, ends_leg,
        slot);
  }

  template <class Route>
  RT_INLINE void add(double time, const State& state, double curvature, const Route& route, bool ends_leg,
                     Slot& slot) const {
    const auto narrow = [](double value) { return static_cast<float>(value); };
    Node node = {narrow(time),     narrow(state.x),  narrow(state.z),
                 narrow(state.px), narrow(state.pz), narrow(curvature)};
    if constexpr (State::dynamic) {
      slot.caustics.see(state.q, true);
      node.q = narrow(state.q);
      node.q_slope = narrow(state.p / sqrt(square(state.px) + square(state.pz)));
      node.out_of_plane = narrow(state.sigma / route.shot_velocity);
      node.gain = narrow(modulus(route.scattering().product));
      node.caustics = static_cast<std::uint16_t>(slot.caustics.count);
    }
    node.boundary_slope = narrow(route.boundary_slope());
    node.history = route.before_shedding() ? 0 : route.history();
    node.unit = static_cast<std::uint16_t>(route.unit());
    node.status = ends_leg ? route.status : physics::Status::running;
    node.ends_leg = ends_leg;
    node.complete = route.complete() && route.shot_velocity > 0;
    if (slot.count < room) slot.nodes[slot.count] = node;
    ++slot.count;
  }
};

}  // namespace raytrace::kernels
