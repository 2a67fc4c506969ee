#pragma once

#include "kernels/seek_receivers.hpp"
#include "physics/layers.hpp"
#include "physics/rk4.hpp"

namespace raytrace::kernels {

/// The ray that has come nearest to a receiver so far.
struct Approximation {
  double parameter, time;  ///< where it was stopped
  double miss;
  double delay;  ///< from there to abreast of the receiver
  double px, pz, q, out_of_plane, t_star;
  physics::Scattering scattering;
  physics::Direction bounce;
  int caustics;
  physics::Wave wave;
  bool blocked;     ///< a boundary stopped it first
  bool from_above;  ///< it ended, past the critical angle, on the interface that the receiver is on
  bool spurious;
};

/// A candidate being polished into a two-point ray. All zeros is the state before the first try.
struct Aim {
  Approximation best;
  double parameter_change, time_change;  ///< from the best ray to the next try
  int tries, failures;
  bool reached;  ///< some ray has got to the candidate's leg
  bool settled;
};

/// One round of Newton's method for each candidate: the miss across the ray corrects the parameter by q, and
/// the miss along it corrects the time. A try that comes out worse is repeated with a shorter change.
struct AimJob {
  using State = physics::Dynamic<double>;
  template <class N>
  using Notes = physics::Caustics<N>;
  struct Slot {
    int index;
    double leg_start, t_star;
    bool concluded;
  };

  const Fan* fans;
  const Candidate* candidates;
  Aim* aims;
  double overrun;  ///< how long past its time a ray may take to reach its leg
  double goal;     ///< the miss to aim for, as a share of the ray's length
  int* unsettled;
  /// Set for one last round, which retraces the best rays and integrates dt / q along them.
  const physics::Block<double>* attenuating = nullptr;

  static constexpr int most_tries = 24;
  static constexpr int most_failures = 5;

  RT_INLINE physics::Launch launch(int index) const {
    const Aim& aim = aims[index];
    physics::Launch ray = fans[candidates[index].fan].at(parameter_to_try(index));
    const bool wanted = attenuating == nullptr ? !aim.settled : aim.reached;
    ray.stop_time = wanted ? time_to_try(index) + overrun : -1;
    return ray;
  }

  template <class Medium, class Ray>
  RT_INLINE void start(const Medium& /*medium*/, int index, double step, Ray& ray, Notes<double>& notes,
                       Slot& slot) const {
    slot = {index, 0, 0, false};
    notes = {0, 0};
    begin_leg(step, ray, slot);
  }

  template <class Step, class Mask, class N, class Route>
  RT_INLINE void record(const Step& step, const Mask& active, Notes<N>& notes, Slot* slots,
                        const Route* routes) const {
    notes.see(step.start.q, active);
    if (attenuating == nullptr) return;
    const N span = step.end_time - step.start_time;
    const auto middle = step.at(0.5 * span / step.duration);
    for_each_lane(active, [&](int i) {
      const physics::Field<double>& q = attenuating[routes[i].block()].q;
      if (q.data != nullptr)
        slots[i].t_star += lane(span, i) / physics::sample(q, lane(middle.x, i), lane(middle.z, i)).value;
    });
  }

  template <class Medium, class Ray>
  RT_INLINE void new_leg(const Medium& medium, double step, const Ray& arrived, Ray& ray,
                         Notes<double>& notes, Slot& slot) const {
    if (arrived.route.history() == candidates[slot.index].history) {
      conclude(medium, step, arrived, notes, slot);
      ray.route.status = physics::Status::max_time;
      return;
    }
    notes.see(arrived.motion.state.q, true);
    notes.last_q = 0;
    begin_leg(step, ray, slot);
  }

  template <class Medium, class Ray>
  RT_INLINE void finish(const Medium& medium, double step, const Ray& ray, Notes<double>& notes,
                        Slot& slot) const {
    if (!slot.concluded) conclude(medium, step, ray, notes, slot);
  }

 private:
  RT_INLINE double parameter_to_try(int index) const {
    const Aim& aim = aims[index];
    return aim.reached ? aim.best.parameter + aim.parameter_change : candidates[index].parameter;
  }

  RT_INLINE double time_to_try(int index) const {
    const Aim& aim = aims[index];
    return max(aim.reached ? aim.best.time + aim.time_change : candidates[index].time, 0.0);
  }

  template <class Ray>
  RT_INLINE void begin_leg(double step, Ray& ray, Slot& slot) const {
    if (ray.route.history() != candidates[slot.index].history) return;
    slot.leg_start = ray.time(step);
    // One that is to end on the receiver's interface goes on until it does.
    if (ray.route.unit() != candidates[slot.index].receiver.unit) return;
    ray.stop_at(max(time_to_try(slot.index), slot.leg_start), step);
  }

  template <class Medium, class Ray>
  RT_OUTLINE void conclude(const Medium& medium, double step, const Ray& ray, Notes<double>& caustics,
                           Slot& slot) const {
    const Candidate& candidate = candidates[slot.index];
    Aim& aim = aims[slot.index];
    slot.concluded = true;
    if (attenuating != nullptr) {
      aim.best.t_star = slot.t_star;
      return;
    }

    const State& end = ray.motion.state;
    const double miss = sqrt(square(candidate.receiver.x - end.x) + square(candidate.receiver.z - end.z));
    const bool better = ray.route.history() == candidate.history && (!aim.reached || miss < aim.best.miss);
    if (better) {
      caustics.see(end.q, true);
      improve(aim, candidate, medium.sample_at(ray.route, end.x, end.z), ray, ray.time(step), miss, slot);
      aim.best.caustics = static_cast<int>(caustics.count);
    } else {
      aim.parameter_change /= 4;
      aim.time_change /= 4;
      aim.settled = !aim.reached || ++aim.failures >= most_failures;
    }
    aim.settled = aim.settled || ++aim.tries >= most_tries;
    if (aim.settled) {
      aim.parameter_change = aim.time_change = 0;
    } else {
      atomic_add(unsettled, 1);
    }
  }

  /// Whether a ray reaches the receiver only in the limit: reflected at the receiver itself, or transmitted
  /// at the critical angle and so along the interface that the receiver is on. `leg` is its last leg's
  /// length.
  template <class Ray>
  RT_INLINE static bool is_degenerate(const Ray& ray, const Receiver& receiver, double leg, double near) {
    if (ray.route.meeting() == physics::Meeting::reflection) return leg <= near;
    if (ray.route.meeting() != physics::Meeting::transmission || receiver.unit_over < 0) return false;
    const State& end = ray.motion.state;
    const double dip =
        abs(end.pz - ray.route.boundary_slope() * end.px) / sqrt(square(end.px) + square(end.pz));
    return leg > near && dip < 0.01 && leg * dip <= 2 * near;
  }

  template <class Ray>
  RT_INLINE void improve(Aim& aim, const Candidate& candidate, const Sample<double>& v, const Ray& ray,
                         double time, double miss, const Slot& slot) const {
    const Fan& fan = fans[candidate.fan];
    const State& end = ray.motion.state;
    const State rate = end.rate(v);
    const Bearing bearing = Bearing::from(end, curvature_of(end, rate.px, rate.pz), end.p * v.value,
                                          candidate.receiver.x, candidate.receiver.z);
    const double length = time * v.value;
    const bool from_above = ray.route.unit() != candidate.receiver.unit;
    const bool spurious =
        from_above ? ray.route.status != physics::Status::critical
                   : is_degenerate(ray, candidate.receiver, (time + bearing.delay - slot.leg_start) * v.value,
                                   2 * miss + 10 * goal * length);
    aim.best = {parameter_to_try(slot.index),
                time,
                miss,
                bearing.delay,
                end.px,
                end.pz,
                end.q,
                end.sigma / ray.route.shot_velocity,
                0,
                ray.route.scattering(),
                ray.route.bounce(),
                0,
                ray.route.wave(),
                ray.route.status != physics::Status::max_time,
                from_above,
                spurious};
    aim.reached = true;
    aim.settled = miss <= goal * length;
    const double largest = fan.glides() ? overrun : 2.0;
    aim.parameter_change =
        bearing.q == 0 ? 0 : clamp(bearing.aside / (bearing.q * fan.q_scale()), -largest, largest);
    aim.time_change = bearing.delay;
  }
};

}  // namespace raytrace::kernels
