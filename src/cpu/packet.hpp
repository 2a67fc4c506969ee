#pragma once

#include <cstdint>

#include "base/stop.hpp"
#include "cpu/lanes.hpp"
#include "kernels/track.hpp"

namespace raytrace::cpu {
namespace {

/// Traces a job's rays in SIMD lanes. Lanes take only smooth steps. A ray that cannot is taken out, led
/// through that step by the code that a GPU thread runs, and put back; one that has ended makes way for the
/// next. Nothing that a ray does depends on its lane or its neighbours.
template <class Medium, class Job>
class Packet {
  using T = typename Medium::Real;
  using N = Lanes<T>;
  using Mask = MaskOf<N>;
  using State = typename Job::State::template In<N>;
  using Track = kernels::Track<Medium, Job>;

 public:
  RT_INLINE Packet(const Medium& medium, const Job& job, double step, int count)
      : medium_(medium), job_(job), step_(step), count_(count) {}

  /// Returns the steps taken. Gives up if a signal asks the program to stop.
  RT_OUTLINE std::int64_t run() {
    for (int i = 0; i < N::count; ++i) {
      Track track;
      if (start_next(track)) {
        put(track, i);
      } else if (i == 0) {
        return steps_;
      } else {
        put(take(0), i);  // an idle lane still reads cells, so it needs a valid ray
        set_lane<N>(busy_, i, T(0));
      }
    }
    for (unsigned round = 1; any(busy_ > 0); ++round) {
      if (round % 1024 == 0 && stop_requested()) break;
      advance();
    }
    return steps_;
  }

 private:
  RT_INLINE void advance() {
    physics::Step<State> step;
    const Mask busy = busy_ > 0;
    const Mask clear =
        physics::try_smooth_step(medium_, local_, routes_, motion_, static_cast<T>(step_), step);
    const Mask smooth = busy && clear && motion_.steps < motion_.last_step;
    job_.record(step, smooth, notes_, slots_, routes_);
    if (all(smooth)) return physics::take_smooth_step(motion_, step);

    physics::Motion<State> moved = motion_;
    physics::take_smooth_step(moved, step);
    const auto if_smooth = [&](const N& after, const N& before) { return select(smooth, after, before); };
    motion_.state = State::map(if_smooth, moved.state, motion_.state);
    motion_.lost = State::map(if_smooth, moved.lost, motion_.lost);
    motion_.steps = if_smooth(moved.steps, motion_.steps);
    for_each_lane(busy && !smooth, [&](int i) { serve(i); });
  }

  RT_OUTLINE void serve(int index) {
    Track track = take(index);
    track.pass_boundaries(medium_, job_, step_);
    if (!track.ray.route.running()) {
      steps_ += track.finish(medium_, job_, step_);
      if (!start_next(track)) return set_lane<N>(busy_, index, T(0));
    }
    put(track, index);
  }

  RT_OUTLINE bool start_next(Track& track) {
    while (next_ < count_) {
      if (!track.start(medium_, job_, step_, next_++)) continue;
      if (track.ray.route.running()) return true;
      steps_ += track.finish(medium_, job_, step_);
    }
    return false;
  }

  RT_INLINE Track take(int index) const {
    Track track;
    get_lane<N>(motion_, index, track.ray.motion);
    get_lane<N>(notes_, index, track.notes);
    track.ray.route = routes_[index];
    track.slot = slots_[index];
    return track;
  }

  RT_OUTLINE void put(const Track& track, int index) {
    const auto& ray = track.ray;
    set_lane<N>(motion_, index, ray.motion);
    set_lane<N>(notes_, index, track.notes);
    set_lane<N>(local_, index, medium_.locate(ray.route, ray.motion.state.x, ray.motion.state.z));
    set_lane<N>(busy_, index, T(1));
    routes_[index] = ray.route;
    slots_[index] = track.slot;
  }

  physics::Motion<State> motion_;
  typename Medium::template Local<N> local_;
  typename Job::template Notes<N> notes_;
  N busy_;
  typename Medium::Route routes_[N::count];
  typename Job::Slot slots_[N::count];

  const Medium medium_;
  const Job job_;
  double step_;
  int count_;
  int next_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace
}  // namespace raytrace::cpu
