#pragma once

#include <cstdint>

#include "base/stop.hpp"
#include "cpu/packet.hpp"
#include "cpu/single_ray.hpp"

namespace raytrace::cpu {
namespace {

/// Traces a job's rays in the lanes of two packets. Lanes take only smooth steps. A ray that cannot is taken
/// out, led through that step by the code that a GPU thread runs, and put back; one that has ended makes way
/// for the next. Nothing that a ray does depends on its lane or its neighbours.
template <class Tracer, class Job>
class PacketLoop {
  using T = typename Tracer::Real;
  using N = Lanes<T>;
  using State = typename Job::State::template In<N>;
  using TracedRay = kernels::TracedRay<Tracer, Job>;

  struct JobPacket : Packet<Tracer, State> {
    typename Job::template PerStep<N> per_step;
    N busy;  ///< 1 in the lanes that hold a ray
    typename Job::PerRay per_ray[N::count];
  };

 public:
  RT_INLINE PacketLoop(const Tracer& tracer, const Job& job, const SingleRayCode<Tracer, Job>& single,
                       int count)
      : tracer_(tracer), job_(job), single_(single), count_(count) {}

  /// Returns the steps taken. Gives up if it is asked to stop.
  RT_OUTLINE std::int64_t run(const StopRequest& stop) {
    constexpr unsigned steps_between_polls = 1024;  // a few milliseconds at most
    TracedRay first;
    if (!start_next(first)) return steps_;
    // An idle lane still reads its ray's cells, so every lane starts with a copy of the first.
    for (JobPacket& packet : packets_) {
      for (int i = 0; i < N::count; ++i) put(first, packet, i);
      packet.busy = 0;
    }
    set_lane<N>(packets_[0].busy, 0, T(1));
    for (JobPacket& packet : packets_) refill(packet);

    for (unsigned round = 1; any(packets_[0].busy + packets_[1].busy > 0); ++round) {
      if (round % steps_between_polls == 0 && stop.made()) break;
      propose_steps<Tracer, State>(tracer_, packets_[0], packets_[1]);
      for (JobPacket& packet : packets_) advance(packet);
    }
    return steps_;
  }

 private:
  RT_INLINE void advance(JobPacket& packet) {
    const auto& stepper = tracer_.stepper;
    const MaskOf<N> whole = packet.clock.steps < packet.clock.last_step;
    const MaskOf<N> rejected = whole && !stepper.accepts(packet.step);
    const MaskOf<N> moving = packet.busy > 0 && !rejected;
    const MaskOf<N> smooth = moving && packet.clear && whole;
    job_.record(packet.step, smooth, packet.per_step, packet.per_ray, packet.routes);
    physics::Motion<State>& motion = packet.motion;
    if (all(smooth)) {
      motion.move(packet.step.change);
      return stepper.advance(packet.clock, packet.step, true);
    }

    physics::Motion<State> moved = motion;
    moved.move(packet.step.change);
    const auto if_smooth = [&](const N& after, const N& before) { return select(smooth, after, before); };
    motion.state = State::map(if_smooth, moved.state, motion.state);
    motion.lost = State::map(if_smooth, moved.lost, motion.lost);
    stepper.advance(packet.clock, packet.step, smooth);
    stepper.reject(packet.clock, packet.step, rejected);
    for_each_lane(moving && !smooth, [&](int i) { step_carefully(packet, i); });
  }

  RT_OUTLINE void step_carefully(JobPacket& packet, int index) {
    TracedRay traced = take(packet, index);
    single_.take_careful_steps(traced, tracer_, job_);
    if (traced.running()) return put(traced, packet, index);

    finish(traced);
    set_lane<N>(packet.busy, index, T(0));
    if (!keeps_lockstep() || !any(packet.busy > 0)) refill(packet);
  }

  /// The rays of a dense fan change cells at the same steps if they start together, and the reloads that this
  /// saves are worth more than the lanes that wait.
  RT_INLINE bool keeps_lockstep() const {
    constexpr unsigned dense_fan = 1000;  // rays; then a packet spans a few degrees at most
    if constexpr (requires { job_.rays.per_fan; }) {
      return tracer_.medium.favours_lockstep() && job_.rays.per_fan >= dense_fan;
    }
    return false;
  }

  RT_OUTLINE void refill(JobPacket& packet) {
    for_each_lane(packet.busy <= 0, [&](int i) RT_LAMBDA {
      TracedRay traced;
      if (!start_next(traced)) return;
      put(traced, packet, i);
      set_lane<N>(packet.busy, i, T(1));
    });
  }

  RT_OUTLINE bool start_next(TracedRay& traced) {
    while (next_ < count_) {
      if (!single_.start(traced, tracer_, job_, next_++)) continue;
      if (traced.running()) return true;
      finish(traced);
    }
    return false;
  }

  RT_INLINE void finish(TracedRay& traced) { steps_ += single_.finish(traced, tracer_, job_); }

  RT_INLINE static TracedRay take(const JobPacket& packet, int index) {
    TracedRay traced;
    get_lane<N>(packet.motion, index, traced.ray.motion);
    get_lane<N>(packet.clock, index, traced.ray.clock);
    get_lane<N>(packet.per_step, index, traced.per_step);
    traced.ray.route = packet.routes[index];
    traced.per_ray = packet.per_ray[index];
    return traced;
  }

  RT_INLINE void put(const TracedRay& traced, JobPacket& packet, int index) const {
    put_ray<Tracer, State>(traced.ray, single_.locate(tracer_, traced.ray), packet, index);
    set_lane<N>(packet.per_step, index, traced.per_step);
    packet.per_ray[index] = traced.per_ray;
  }

  JobPacket packets_[2];
  const Tracer tracer_;
  const Job job_;
  const SingleRayCode<Tracer, Job> single_;
  int count_;
  int next_ = 0;
  std::int64_t steps_ = 0;
};

template <class Tracer, class Job>
RT_OUTLINE std::int64_t trace_in_packets(const Tracer& tracer, const Job& job,
                                         const SingleRayCode<Tracer, Job>& single, int count,
                                         const StopRequest& stop) {
  return PacketLoop<Tracer, Job>(tracer, job, single, count).run(stop);
}

}  // namespace
}  // namespace raytrace::cpu
