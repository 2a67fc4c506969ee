#pragma once

#include "cpu/lanes.hpp"
#include "physics/tracer.hpp"

namespace raytrace::cpu {
namespace {

/// The rays in one register's lanes, less what their job keeps.
template <class Tracer, class State>
struct Packet {
  using N = typename State::Number;
  using Step = typename Tracer::template Step<State>;

  physics::Motion<State> motion;
  typename Tracer::Stepper::template Clock<N> clock;
  typename Tracer::Medium::template Local<N> local;
  Step step;        ///< the next whole one
  MaskOf<N> clear;  ///< the lanes in which it meets nothing
  typename Tracer::Medium::Route routes[N::count];

  RT_INLINE State rate(const Tracer& tracer, const State& at, physics::Stage stage) {
    return tracer.medium.rate(local, routes, at, stage);
  }

  RT_INLINE void find_clear_lanes(const Tracer& tracer) {
    tracer.stepper.judge(step);
    clear = tracer.is_clear(local, routes, clock, step);
  }
};

/// Puts a ray in one lane of a packet.
template <class Tracer, class State, class Ray, class Local>
RT_OUTLINE void put_ray(const Ray& ray, const Local& local, Packet<Tracer, State>& packet, int index) {
  using N = typename State::Number;
  set_lane<N>(packet.motion, index, ray.motion);
  set_lane<N>(packet.clock, index, ray.clock);
  set_lane<N>(packet.local, index, local);
  packet.routes[index] = ray.route;
}

/// Two values that a stepper takes for one. A step is a long chain of dependent operations, and each twin's
/// stage fills the other's waits.
template <class Value>
struct Twins {
  Value first, second;

  friend RT_INLINE Twins operator+(const Twins& a, const Twins& b) {
    return {a.first + b.first, a.second + b.second};
  }

  template <std::floating_point T>
  friend RT_INLINE Twins operator*(T factor, const Twins& a) {
    return {factor * a.first, factor * a.second};
  }
};

template <class N, class Value>
RT_INLINE Twins<Value> operator*(const Twins<N>& factors, const Twins<Value>& a) {
  return {factors.first * a.first, factors.second * a.second};
}

/// Works out the next whole step of every lane of two packets, and where it is clear.
template <class Tracer, class State>
RT_OUTLINE void propose_steps(const Tracer& tracer, Packet<Tracer, State>& a, Packet<Tracer, State>& b) {
  const Twins<typename State::Number> durations = {tracer.stepper.duration(a.clock),
                                                   tracer.stepper.duration(b.clock)};
  const auto rate = [&](const Twins<State>& at, physics::Stage stage) RT_LAMBDA {
    return Twins<State>{a.rate(tracer, at.first, stage), b.rate(tracer, at.second, stage)};
  };
  Tracer::Stepper::integrate(Twins<State>{a.motion.state, b.motion.state}, durations, rate,
                             [&](const auto&... terms) RT_LAMBDA {
                               a.step = {a.motion.state, durations.first, terms.first...};
                               b.step = {b.motion.state, durations.second, terms.second...};
                             });
  a.find_clear_lanes(tracer);
  b.find_clear_lanes(tracer);
}

}  // namespace
}  // namespace raytrace::cpu
