#pragma once

#include "kernels/seek_receivers.hpp"
#include "physics/layers.hpp"
#include "physics/rk4.hpp"

namespace raytrace::kernels {

/// A ray that has been tried for a receiver.
struct Approximation {
  double parameter, time;  ///< where it was stopped
  double miss;
  double delay;             ///< from there to abreast of the receiver
  double aside, q_abreast;  ///< see Bearing
  double px, pz, q, out_of_plane, t_star;
  physics::Scattering scattering;
  physics::Direction bounce;
  int caustics;
  physics::Wave wave;
  bool blocked;     ///< a boundary stopped it first
  bool from_above;  ///< it ended, past the critical angle, on the interface that the receiver is on
  bool spurious;
};

/// A candidate being polished into a two-point ray. All zeros is the state before the first try. The
/// candidate itself always holds the next try.
struct Aim {
  Approximation best;
  int tries, failures;
  bool reached;  ///< some ray has got to the candidate's leg
  bool settled;
};

/// One round of Newton's method for each candidate: the miss across the ray corrects the parameter by q, and
/// the miss along it corrects the time. Where that does not halve the miss, as beside a critical angle or a
/// jump in the gradient, the next try bisects the bracket or, with none, goes less far.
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
  Candidate* candidates;
  Aim* aims;
  double overrun;  ///< how long past its time a ray may take to reach its leg
  double goal;     ///< the miss to aim for, as a share of the ray's length
  int* unsettled;
  /// Set for one last round, which retraces the best rays and integrates dt / q along them.
  const physics::Block<double>* attenuating = nullptr;

  static constexpr int most_tries = 40;
  static constexpr int most_failures = 5;

  RT_INLINE physics::Launch launch(int index) const {
    const Aim& aim = aims[index];
    physics::Launch ray = fans[candidates[index].fan].at(candidates[index].parameter);
    const bool wanted = attenuating == nullptr ? !aim.settled : aim.reached;
    ray.stop_time = wanted ? candidates[index].time + overrun : -1;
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
  template <class Ray>
  RT_INLINE void begin_leg(double step, Ray& ray, Slot& slot) const {
    if (ray.route.history() != candidates[slot.index].history) return;
    slot.leg_start = ray.time(step);
    // One that is to end on the receiver's interface goes on until it does.
    if (ray.route.unit() != candidates[slot.index].receiver.unit) return;
    ray.stop_at(max(candidates[slot.index].time, slot.leg_start), step);
  }

  template <class Medium, class Ray>
  RT_OUTLINE void conclude(const Medium& medium, double step, const Ray& ray, Notes<double>& caustics,
                           Slot& slot) const {
    Candidate& candidate = candidates[slot.index];
    Aim& aim = aims[slot.index];
    slot.concluded = true;
    if (attenuating != nullptr) {
      aim.best.t_star = slot.t_star;
      return;
    }

    const double miss_before = aim.reached ? aim.best.miss : huge<double>;
    if (ray.route.history() == candidate.history) {
      const State& end = ray.motion.state;
      caustics.see(end.q, true);
      Approximation tried =
          describe(candidate, medium.sample_at(ray.route, end.x, end.z), ray, ray.time(step), slot);
      tried.caustics = static_cast<int>(caustics.count);
      candidate.bracket.narrow(tried.parameter, tried.aside);
      candidate.time = max(tried.time + tried.delay, 0.0);
      if (tried.miss < miss_before) aim.best = tried;
      aim.reached = true;
    }
    choose_next_try(candidate, aim, miss_before);
    if (!aim.settled) atomic_add(unsettled, 1);
  }

  RT_INLINE void choose_next_try(Candidate& candidate, Aim& aim, double miss_before) const {
    const Approximation& best = aim.best;
    const Fan& fan = fans[candidate.fan];
    const double wanted = aim.reached ? goal * best.time / sqrt(square(best.px) + square(best.pz)) : 0;
    const double middle = (candidate.bracket.negative + candidate.bracket.positive) / 2;
    const bool improved = aim.reached && best.miss < miss_before;
    const bool can_bisect =
        candidate.bracket.is_open() && middle != candidate.parameter && !(best.miss < 20 * wanted);

    if (improved && (2 * best.miss < miss_before || !can_bisect)) {
      const double largest = fan.glides() ? overrun : 2.0;
      const double change = best.q_abreast == 0 ? 0 : best.aside / (best.q_abreast * fan.q_scale());
      candidate.parameter = best.parameter + clamp(change, -largest, largest);
    } else if (can_bisect) {
      candidate.parameter = middle;
    } else {
      candidate.parameter = best.parameter + (candidate.parameter - best.parameter) / 4;
      candidate.time = max(best.time + best.delay, 0.0);
      aim.settled = !aim.reached || ++aim.failures >= most_failures;
    }
    aim.settled = aim.settled || (aim.reached && best.miss <= wanted) || ++aim.tries >= most_tries;
    if (aim.settled) {
      candidate.parameter = best.parameter;
      candidate.time = best.time;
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
  RT_INLINE Approximation describe(const Candidate& candidate, const Sample<double>& v, const Ray& ray,
                                   double time, const Slot& slot) const {
    const State& end = ray.motion.state;
    const State rate = end.rate(v);
    const Bearing bearing = Bearing::from(end, curvature_of(end, rate.px, rate.pz), end.p * v.value,
                                          candidate.receiver.x, candidate.receiver.z);
    const double miss = sqrt(square(candidate.receiver.x - end.x) + square(candidate.receiver.z - end.z));
    const double length = time * v.value;
    const bool from_above = ray.route.unit() != candidate.receiver.unit;
    const bool spurious =
        from_above ? ray.route.status != physics::Status::critical
                   : is_degenerate(ray, candidate.receiver, (time + bearing.delay - slot.leg_start) * v.value,
                                   2 * miss + 10 * goal * length);
    return {.parameter = candidate.parameter,
            .time = time,
            .miss = miss,
            .delay = bearing.delay,
            .aside = bearing.aside,
            .q_abreast = bearing.q,
            .px = end.px,
            .pz = end.pz,
            .q = end.q,
            .out_of_plane = end.sigma / ray.route.shot_velocity,
            .scattering = ray.route.scattering(),
            .bounce = ray.route.bounce(),
            .wave = ray.route.wave(),
            .blocked = ray.route.status != physics::Status::max_time,
            .from_above = from_above,
            .spurious = spurious};
  }
};

}  // namespace raytrace::kernels
