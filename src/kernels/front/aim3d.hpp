#pragma once

#include "kernels/fan/aim.hpp"
#include "kernels/front/front_fan.hpp"

/// Aims a ray at a place in space by shooting: Newton's method on the take-off direction and the time, which
/// retreats wherever it does not gain.
namespace raytrace::kernels {

/// A place to reach on one leg, and the next trial.
struct Target3d {
  Vec<double, 3> position;
  Vec<double, 3> take_off;
  double time;
  /// From the demarcation that the take-off direction lies beside, toward the rays that reach the leg; or 0.
  Vec<float, 3> inward;
  float enough;  ///< a miss that ends the aiming, if it is more than wanted_miss
  int fan;
  std::uint32_t history;
};

/// A ray that was shot at a target, where it was stopped.
struct TrialRay3d {
  Vec<double, 3> take_off;
  double time, miss;
  Vec<double, 3> turn;  ///< Newton's step, of the take-off direction
  double delay;         ///< and of the time
  Vec<double, 3> slowness, polarisation;
  double tube_area, t_star;
  physics::Displacement displacement;
  physics::Bounce<3> bounce;
  std::uint32_t contacts;
  int kmah;
  physics::Wave wave;
  int layer, events_left;
  double last_leg;  ///< its length, up to abreast of the target
  physics::LegStart leg_start;

  RT_INLINE double time_abreast() const { return time + delay; }
  RT_INLINE double length() const { return time / norm(slowness); }

  /// From the ray's state, the rate of that, and the way to the target.
  RT_INLINE void find_newton_step(const physics::Paraxial<double>& end, const physics::Paraxial<double>& rate,
                                  const Vec<double, 3>& offset) {
    // The ray and its neighbours are continued to abreast of the target, as one that has met a boundary must
    // be.
    const double wait = dot(offset, end.slowness), speed_squared = squared_norm(rate.position);
    const Vec<double, 3> aside =
        offset - wait * rate.position - (wait * wait * speed_squared / 2) * rate.slowness;
    const Vec<double, 3> first = end.variations[0].position + wait * rate.variations[0].position;
    const Vec<double, 3> second = end.variations[1].position + wait * rate.variations[1].position;
    const double area = dot(cross(first, second), end.slowness);
    const double along_first = area == 0 ? 0 : dot(cross(aside, second), end.slowness) / area;
    const double along_second = area == 0 ? 0 : dot(cross(first, aside), end.slowness) / area;
    const physics::TakeOffFrame frame(take_off);
    turn = along_first * frame.axes[0] + along_second * frame.axes[1];
    delay = wait;
  }
};

/// How far a target has got. All zeros is the state before the first trial. The target itself always holds
/// the next trial and, once it is settled, the best.
struct Aim3d {
  /// Trials that do not halve the miss. Beside a critical angle every other one overshoots.
  static constexpr int most_setbacks = 16;
  /// Radians. A longer step has left the tube that the target was seen in.
  static constexpr double longest_turn = 0.1;
  /// A first trial that goes another way is moved inward by these radians, and then by ten times as many.
  static constexpr double first_nudge = 1e-6;
  static constexpr int most_nudges = 5;

  TrialRay3d best;
  int setbacks;
  bool reached;  ///< some trial has got to the target's leg
  bool settled;

  /// Takes in the trial that the target held, and gives it the next. `trial` is null if the ray went another
  /// way.
  RT_INLINE void update(const TrialRay3d* trial, Target3d& target) {
    assert(!settled);
    if (trial == nullptr && !reached) return nudge(target);
    const double miss_before = reached ? best.miss : huge<double>;
    if (!reached) setbacks = 0;
    reached = true;
    if (trial != nullptr && trial->miss < miss_before) {
      best = *trial;
      const double turn = norm(best.turn);
      target.take_off =
          normalised(best.take_off + (turn > longest_turn ? longest_turn / turn : 1) * best.turn);
    } else {
      target.take_off = normalised(best.take_off + target.take_off);
    }
    target.time = max(best.time_abreast(), 0.0);
    if (!(2 * best.miss < miss_before)) ++setbacks;
    settled =
        best.miss <= max(wanted_miss * best.length(), double{target.enough}) || setbacks >= most_setbacks;
    if (settled) {
      target.take_off = best.take_off;
      target.time = best.time;
    }
  }

 private:
  RT_INLINE void nudge(Target3d& target) {
    settled = setbacks == most_nudges || squared_norm(target.inward) == 0;
    if (settled) return;
    double radians = first_nudge;
    for (int i = 0; i < setbacks; ++i) radians *= 10;
    target.take_off = normalised(target.take_off + radians * normalised(vec_cast<double>(target.inward)));
    ++setbacks;
  }
};

}  // namespace raytrace::kernels
