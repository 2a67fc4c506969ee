#pragma once

#include <cstdint>

#include "base/stop.hpp"
#include "cpu/lanes.hpp"
#include "kernels/track.hpp"

namespace raytrace::cpu {
namespace {

/// Two states that the integrator takes for one. RK4 is a long chain of dependent operations, and each
/// twin's stage fills the other's waits.
template <class State>
struct Twins {
  using Number = typename State::Number;

  State first, second;

  template <class Function, class... Pairs>
  RT_INLINE static Twins map(Function f, const Pairs&... s) {
    return {State::map(f, s.first...), State::map(f, s.second...)};
  }
};

/// The rays in one register's lanes, less what their job keeps.
template <class Medium, class State>
struct Bundle {
  using N = typename State::Number;

  physics::Motion<State> motion;
  typename Medium::template Local<N> local;
  physics::Step<State> step;  ///< the next, if it is smooth
  MaskOf<N> clear;            ///< the lanes in which it is
  typename Medium::Route routes[N::count];

  RT_INLINE State rate(const Medium& medium, const State& at) {
    return at.rate(medium.sample(local, routes, at.x, at.z));
  }

  RT_INLINE void judge(const Medium& medium, const physics::Step<Twins<State>>& both,
                       State Twins<State>::*mine) {
    step = {both.start.*mine, both.change.*mine, both.first_rate.*mine, both.last_rate.*mine, both.duration};
    clear = physics::is_smooth(medium, local, routes, motion, step);
  }
};

template <class Medium, class State>
RT_OUTLINE void try_smooth_steps(const Medium& medium, typename Medium::Real duration,
                                 Bundle<Medium, State>& a, Bundle<Medium, State>& b) {
  const auto rate = [&](const Twins<State>& at) RT_LAMBDA {
    return Twins<State>{a.rate(medium, at.first), b.rate(medium, at.second)};
  };
  physics::Step<Twins<State>> both;
  physics::rk4(Twins<State>{a.motion.state, b.motion.state}, duration, rate, both);
  a.judge(medium, both, &Twins<State>::first);
  b.judge(medium, both, &Twins<State>::second);
}

/// Traces a job's rays in SIMD lanes. Lanes take only smooth steps. A ray that cannot is taken out, led
/// through that step by the code that a GPU thread runs, and put back; one that has ended makes way for the
/// next. Nothing that a ray does depends on its lane or its neighbours.
template <class Medium, class Job>
class Packet {
  using T = typename Medium::Real;
  using N = Lanes<T>;
  using State = typename Job::State::template In<N>;
  using Track = kernels::Track<Medium, Job>;

  struct Half : Bundle<Medium, State> {
    typename Job::template Notes<N> notes;
    N busy;
    typename Job::Slot slots[N::count];
  };

 public:
  RT_INLINE Packet(const Medium& medium, const Job& job, double step, int count)
      : medium_(medium), job_(job), step_(step), count_(count) {}

  /// Returns the steps taken. Gives up if a signal asks the program to stop.
  RT_OUTLINE std::int64_t run() {
    Track track;
    if (!start_next(track)) return steps_;
    // An idle lane still reads its ray's cells, so every lane starts with a copy of the first.
    for (Half& half : halves_) {
      for (int i = 0; i < N::count; ++i) put(track, half, i);
      half.busy = 0;
    }
    set_lane<N>(halves_[0].busy, 0, T(1));
    for (Half& half : halves_) refill(half);

    for (unsigned round = 1; any(halves_[0].busy + halves_[1].busy > 0); ++round) {
      if (round % 1024 == 0 && stop_requested()) break;
      try_smooth_steps<Medium, State>(medium_, static_cast<T>(step_), halves_[0], halves_[1]);
      for (Half& half : halves_) advance(half);
    }
    return steps_;
  }

 private:
  RT_INLINE void advance(Half& half) {
    physics::Motion<State>& motion = half.motion;
    const MaskOf<N> busy = half.busy > 0;
    const MaskOf<N> smooth = busy && half.clear && motion.steps < motion.last_step;
    job_.record(half.step, smooth, half.notes, half.slots, half.routes);
    if (all(smooth)) return physics::take_smooth_step(motion, half.step);

    physics::Motion<State> moved = motion;
    physics::take_smooth_step(moved, half.step);
    const auto if_smooth = [&](const N& after, const N& before) { return select(smooth, after, before); };
    motion.state = State::map(if_smooth, moved.state, motion.state);
    motion.lost = State::map(if_smooth, moved.lost, motion.lost);
    motion.steps = if_smooth(moved.steps, motion.steps);
    for_each_lane(busy && !smooth, [&](int i) { serve(half, i); });
  }

  RT_OUTLINE void serve(Half& half, int index) {
    Track track = take(half, index);
    track.pass_boundaries(medium_, job_, step_);
    if (track.ray.route.running()) return put(track, half, index);

    steps_ += track.finish(medium_, job_, step_);
    set_lane<N>(half.busy, index, T(0));
    if (!keeps_abreast() || !any(half.busy > 0)) refill(half);
  }

  /// The rays of a dense fan change cells at the same steps if they start together, and the reloads that this
  /// saves are worth more than the lanes that wait.
  RT_INLINE bool keeps_abreast() const {
    if constexpr (!Medium::layered && requires { job_.rays.per_fan; }) {
      return medium_.rows > 1 && job_.rays.per_fan >= 1000;
    }
    return false;
  }

  RT_OUTLINE void refill(Half& half) {
    for_each_lane(half.busy <= 0, [&](int i) RT_LAMBDA {
      Track track;
      if (!start_next(track)) return;
      put(track, half, i);
      set_lane<N>(half.busy, i, T(1));
    });
  }

  RT_OUTLINE bool start_next(Track& track) {
    while (next_ < count_) {
      if (!track.start(medium_, job_, step_, next_++)) continue;
      if (track.ray.route.running()) return true;
      steps_ += track.finish(medium_, job_, step_);
    }
    return false;
  }

  RT_OUTLINE static Track take(const Half& half, int index) {
    Track track;
    get_lane<N>(half.motion, index, track.ray.motion);
    get_lane<N>(half.notes, index, track.notes);
    track.ray.route = half.routes[index];
    track.slot = half.slots[index];
    return track;
  }

  RT_OUTLINE void put(const Track& track, Half& half, int index) const {
    const auto& ray = track.ray;
    set_lane<N>(half.motion, index, ray.motion);
    set_lane<N>(half.notes, index, track.notes);
    set_lane<N>(half.local, index, medium_.locate(ray.route, ray.motion.state.x, ray.motion.state.z));
    half.routes[index] = ray.route;
    half.slots[index] = track.slot;
  }

  Half halves_[2];
  const Medium medium_;
  const Job job_;
  double step_;
  int count_;
  int next_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace
}  // namespace raytrace::cpu
