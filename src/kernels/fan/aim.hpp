#pragma once

#include "kernels/fan/candidate.hpp"
#include "kernels/fan/fan.hpp"
#include "physics/phase.hpp"
#include "physics/ray.hpp"
#include "physics/scatter/coefficients.hpp"

/// Aims a candidate at its receiver by shooting: Newton's method on the ray parameter and the time, kept safe
/// by bisection. docs/method.md, "Aiming", has a figure.
namespace raytrace::kernels {

/// Aiming ends at a miss of this share of the ray's length, which is about what the steps themselves err by.
inline constexpr double wanted_miss = 1e-7;

/// A ray that was shot at a receiver, where it was stopped.
struct TrialRay {
  double parameter, time;
  double miss;
  double n, delay, Q_abreast;             ///< of the receiver, as in RayCentred
  Vec<double, 2> slowness, ray_slowness;  ///< as in RayPoint, like Q
  double Q, out_of_plane, t_star;
  physics::Scattering scattering;
  physics::Bounce<2> bounce;
  int kmah;
  physics::Wave wave;
  int formation, events_left;
  double last_leg;  ///< its length, up to abreast of the receiver
  physics::LegStart leg_start;

  RT_INLINE double time_abreast() const { return time + delay; }
  RT_INLINE double length() const { return time / norm(slowness); }
};

/// How far a candidate has got. All zeros is the state before the first trial. The candidate itself always
/// holds the next trial and, once it is settled, the best.
struct Aim {
  /// Bisection alone takes a tube to wanted_miss in about 25 trials.
  static constexpr int most_trials = 40;
  /// Each retreat goes a quarter as far from the best ray as the last, down to 1/256; the fifth gives up.
  static constexpr int most_retreats = 5;
  static constexpr double retreat_share = 0.25;
  /// Within this many times the wanted miss, n is mostly the steps' error, and its sign brackets nothing.
  static constexpr double noise = 20;

  TrialRay best;
  int trials, retreats;
  bool reached;  ///< some trial has got to the candidate's leg
  bool settled;

  /// Takes in the trial that the candidate held, and gives it the next. `trial` is null if the ray went
  /// another way than the candidate's leg. No Newton step is longer than `longest_change` of the parameter.
  RT_INLINE void update(const TrialRay* trial, const Fan& fan, double longest_change, Candidate& candidate) {
    assert(!settled);
    const double miss_before = reached ? best.miss : huge<double>;
    if (trial != nullptr) {
      candidate.bracket.narrow(trial->parameter, trial->n);
      candidate.time = max(trial->time_abreast(), 0.0);
      if (trial->miss < miss_before) best = *trial;
      reached = true;
    }

    // Where Newton's method works it at least halves the miss. Beside a critical angle, or a jump in the
    // gradient, Q misleads it.
    const bool improved = reached && best.miss < miss_before;
    if (improved && (2 * best.miss < miss_before || !can_bisect(candidate))) {
      take_newton_step(fan, longest_change, candidate);
    } else if (can_bisect(candidate)) {
      candidate.parameter = candidate.bracket.middle();
    } else {
      retreat(candidate);
    }

    settled = settled || (reached && best.miss <= goal(candidate)) || ++trials >= most_trials;
    if (settled) {
      candidate.parameter = best.parameter;
      candidate.time = best.time;
    }
  }

 private:
  RT_INLINE double goal(const Candidate& candidate) const {
    return reached ? min(wanted_miss * best.length(), double{candidate.receiver.greatest_miss}) : 0;
  }

  RT_INLINE bool can_bisect(const Candidate& candidate) const {
    return candidate.bracket.can_be_halved() && candidate.bracket.middle() != candidate.parameter &&
           !(best.miss < noise * goal(candidate));
  }

  /// The ray moves by Q along its normal for each radian.
  RT_INLINE void take_newton_step(const Fan& fan, double longest_change, Candidate& candidate) const {
    const double change = best.Q_abreast == 0 ? 0 : best.n / (best.Q_abreast * fan.Q_scale());
    candidate.parameter = fan.within(best.parameter + clamp(change, -longest_change, longest_change));
  }

  /// The last trial was no better, and there is no bracket: go less far from the best.
  RT_INLINE void retreat(Candidate& candidate) {
    candidate.parameter = best.parameter + (candidate.parameter - best.parameter) * retreat_share;
    candidate.time = max(best.time_abreast(), 0.0);
    settled = !reached || ++retreats >= most_retreats;
  }
};

}  // namespace raytrace::kernels
