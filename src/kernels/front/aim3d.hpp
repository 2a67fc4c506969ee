#pragma once

#include "kernels/fan/aim.hpp"
#include "kernels/front/front_fan.hpp"
#include "kernels/front/leg_scan.hpp"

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
  /// The turn of the take-off direction that moves the ray's end least, as long as how far a radian moves it.
  Vec<double, 3> weakest;
  Vec<double, 3> slowness, ray_slowness, polarisation;
  double tube_area;  ///< across the ray
  double t_star;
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

    // The lesser eigenvalue of the Gram matrix of the two, and its eigenvector.
    const double ff = squared_norm(first), fs = dot(first, second), ss = squared_norm(second);
    const double greater = (ff + ss) / 2 + sqrt(square((ff - ss) / 2) + square(fs));
    const Vec<double, 3> way = ff >= ss ? (greater - ss) * frame.axes[1] - fs * frame.axes[0]
                                        : (greater - ff) * frame.axes[0] - fs * frame.axes[1];
    weakest = norm(way) > 0 ? sqrt(squared_norm(cross(first, second)) / greater) * normalised(way) : way;
  }
};

/// How far a target has got. All zeros is the state before the first trial. The target itself always holds
/// the next trial and, once it is settled, the best.
struct Aim3d {
  /// Trials within which the miss must halve. Beside a critical angle two in three may overshoot.
  static constexpr int most_setbacks = 12;
  /// Radians. A longer step has left the tube that the target was seen in.
  static constexpr double longest_turn = 0.1;
  /// Per radian: how sharply a demarcation is taken to curve. A cone of critical rays does so if it is 7
  /// degrees wide.
  static constexpr double demarcation_curvature = 8;

  TrialRay3d best;
  LegScan scan;
  double miss_to_halve;
  int setbacks;
  int retreats;  ///< from Newton's step since the best trial
  bool reached;  ///< some trial has got to the target's leg
  bool settled;

  /// Takes in the trial that the target held, and gives it the next. `history` is that of the ray's last leg.
  RT_INLINE void update(const TrialRay3d& trial, std::uint32_t history, Target3d& target) {
    assert(!settled);
    const bool is_on_leg = history == target.history;
    if (!is_on_leg && !reached) {
      settled = !scan.next(history, target.inward, target.take_off);
      return;
    }
    // Where rays part fast one way, a shorter Newton step is a gain whatever the miss (Deuflhard's test).
    const bool gains =
        is_on_leg && (!reached || trial.miss < best.miss || 2 * norm(trial.turn) < norm(best.turn));
    if (gains) best = trial;
    retreats = gains ? 0 : retreats + 1;
    if (!reached || 2 * best.miss < miss_to_halve) {
      miss_to_halve = best.miss;
      setbacks = 0;
    } else {
      ++setbacks;
    }
    reached = true;
    settled =
        best.miss <= max(wanted_miss * best.length(), double{target.enough}) || setbacks >= most_setbacks;
    target.take_off =
        settled ? best.take_off : normalised(best.take_off + next_turn(is_on_leg, target.inward));
    target.time = settled ? best.time : max(best.time_abreast(), 0.0);
  }

 private:
  /// Beside a demarcation a ray's end moves as the root of its distance from it, and smoothly along it. So
  /// the step across it retreats first, and the step along it bends inward, so as not to leave on the
  /// tangent.
  RT_INLINE Vec<double, 3> next_turn(bool was_on_leg, const Vec<float, 3>& inward) const {
    const double length = norm(best.turn);
    const Vec<double, 3> whole = (length > longest_turn ? longest_turn / length : 1) * best.turn;
    if (retreats == 0) return whole;
    const double share = 1.0 / (1 << retreats);
    if (was_on_leg || squared_norm(best.weakest) == 0) return share * whole;
    const Vec<double, 3> along = normalised(best.weakest), across = cross(best.take_off, along);
    const double run = 2 * share * dot(whole, along), side = dot(across, vec_cast<double>(inward));
    const double bend = side == 0 ? 0 : std::copysign(demarcation_curvature * square(run) / 2, side);
    return run * along + (share * dot(whole, across) + bend) * across;
  }
};

}  // namespace raytrace::kernels
