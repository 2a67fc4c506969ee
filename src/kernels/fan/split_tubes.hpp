#pragma once

#include "kernels/fan/siblings.hpp"

namespace raytrace::kernels {

/// What one round does to a fan.
struct FanTally {
  int new_rays, new_tubes;
  int unresolved;  ///< final tubes that are still too wide: the fan has run out of rays or of digits
};

/// A ray of a fan whose head waves are a fan of their own.
struct CriticalRay {
  std::int64_t fan;
  double angle;
};

/// Carries out the verdicts: a tube is split, for the next round, or else it is final.
struct SplitTubes {
  struct Counts {
    int splits, resolved, unresolved, critical_rays;
  };
  static constexpr int most_critical_rays = 2;  ///< of a tube: one within it, and one of its own that grazes

  const Fan* fans;
  const Siblings* siblings;
  const Tube* tubes;
  const Verdict* verdicts;
  const Wavefront* wavefronts;    ///< by tube; null if new rays start at the shot
  const std::uint8_t* may_split;  ///< by fan

  Siblings* splits;
  Tube *resolved, *unresolved;
  CriticalRay* critical_rays;
  Counts* counts;
  FanTally* tallies;   ///< by fan
  int* rounds_in_use;  ///< by round: set if the next has a ray whose points that one keeps

  RT_INLINE void operator()(int index) const {
    const Siblings& own = siblings[index];
    for (int piece = 0; piece < own.pieces; ++piece) {
      Tube tube = tubes[own.first_tube + piece];
      const Verdict verdict = verdicts[own.first_tube + piece];
      const bool has_digits = has_digits_between(tube.from, tube.to);
      if (verdict.pieces > 1 && may_split[tube.fan] != 0 && has_digits) {
        split(own, piece, verdict);
        // Up to the wavefront on which its new rays start, the tube itself is final.
        tube.stop = tube.a + verdict.narrow_for;
        if (verdict.narrow_for > 0 || tube.joint != nullptr)
          resolved[atomic_add(&counts->resolved, 1)] = tube;
        continue;
      }
      if (verdict.pieces == 1 || verdict.holds_demarcation || (!has_digits && holds_a_shadow(own, piece))) {
        resolved[atomic_add(&counts->resolved, 1)] = tube;
      } else {
        unresolved[atomic_add(&counts->unresolved, 1)] = tube;
        atomic_add(&tallies[tube.fan].unresolved, 1);
      }
      if (!fans[tube.fan].of_head_waves()) list_critical_rays(tube, verdict);
    }
  }

 private:
  /// Whether there are doubles enough between two ray parameters to split them into the most pieces.
  RT_INLINE static bool has_digits_between(double from, double to) {
    return to - from > JudgeTubes::most_pieces * epsilon<double> * max(max(abs(from), abs(to)), 1.0);
  }

  /// Where rays that are a last digit apart part smoothly, so do their neighbours. If those keep together,
  /// the tube holds the edge of a shadow, such as a ray that grazes the top of a low-velocity zone, and no
  /// ray.
  RT_INLINE bool holds_a_shadow(const Siblings& own, int piece) const {
    const Verdict* verdict = verdicts + own.first_tube + piece;
    return (piece > 0 && verdict[-1].is_narrow) || (piece + 1 < own.pieces && verdict[1].is_narrow);
  }

  RT_INLINE void list_critical_rays(const Tube& tube, const Verdict& verdict) const {
    const auto add = [&](double angle) {
      critical_rays[atomic_add(&counts->critical_rays, 1)] = {tube.fan, angle};
    };
    if (verdict.holds_critical_ray) add((tube.from + tube.to) / 2);
    if (verdict.a_grazes || verdict.b_grazes) add(verdict.a_grazes ? tube.from : tube.to);
  }

  RT_INLINE void split(const Siblings& own, int piece, const Verdict& verdict) const {
    const KeptRay &a = own.rays[piece], &b = own.rays[piece + 1];
    const int pieces = verdict.pieces, fan = a.start.fan, first_point = own.first_point + verdict.narrow_for;
    const Wavefront* wavefront = wavefronts == nullptr ? nullptr : wavefronts + own.first_tube + piece;
    const double from = a.start.parameter, to = b.start.parameter;

    Siblings& next = splits[atomic_add(&counts->splits, 1)];
    next = {.pieces = pieces,
            .first_point = first_point,
            .demarcation_splits = own.demarcation_splits + (verdict.holds_demarcation ? 1 : 0)};
    next.rays[0] = a;
    for (int i = 1; i < pieces; ++i)
      next.rays[i].start = {from + (to - from) * i / pieces, fan, first_point, wavefront, 1.0 * i / pieces};
    next.rays[pieces] = b;

    atomic_add(&tallies[fan].new_rays, pieces - 1);
    atomic_add(&tallies[fan].new_tubes, pieces);
    if (a.has_points()) rounds_in_use[a.round] = 1;
    if (b.has_points()) rounds_in_use[b.round] = 1;
  }
};

}  // namespace raytrace::kernels
