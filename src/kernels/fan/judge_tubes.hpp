#pragma once

#include "kernels/fan/compare_rays.hpp"
#include "physics/media/curve.hpp"

namespace raytrace::kernels {

struct Verdict {
  int narrow_for;       ///< the point, from the tube's start, at which its new rays are to start
  std::uint8_t pieces;  ///< to split the tube into; 1 accepts it
  /// Its rays are nearer than the resolution up to where they part ways, so it is a demarcation that parts
  /// them, not the tube's width. No splitting would bring them together.
  bool holds_demarcation;
  bool holds_critical_ray;  ///< of a head wave
  bool is_narrow;           ///< its rays are nearer than the resolution, as far as they go the same way
  /// One of its rays grazes a head wave's refractor from above, and the other passes over it.
  bool a_grazes, b_grazes;
};

/// Decides, for each tube, whether the rays between its two can be told from those two. A tube that fails a
/// test is split by its excess. One whose rays part ways is split to close in on the demarcation between
/// them.
struct JudgeTubes {
  const Fan* fans;
  const Tube* tubes;
  SearchLengths lengths;
  bool dynamic;
  bool from_wavefronts;  ///< new rays start on a wavefront, not at the shot
  Verdict* verdicts;
  Wavefront* wavefronts = nullptr;  ///< by tube: where its new rays start, if not at the shot
  bool amplitudes = false;          ///< are tabulated

  /// More would waste rays where the excess comes from one small part of the tube.
  static constexpr int most_pieces = 4;
  /// Past a demarcation, rays that were a resolution apart may fan out; eight more splits in four leave 1e-5
  /// of that, which finds the rays of a station beside a corner. A ray that starts on a wavefront is placed
  /// only to float32's precision, which two splits use up.
  static constexpr int demarcation_splits_from_shot = 8;
  static constexpr int demarcation_splits_from_wavefront = 2;

  RT_INLINE void operator()(int index) const {
    const Tube& tube = tubes[index];
    // Rays that start on a wavefront start before the tube first fails a test, so the rest is not looked at.
    const float greatest_excess = from_wavefronts ? 1 : most_pieces - 1;
    const RayComparison rays =
        CompareRays{lengths, dynamic, greatest_excess, amplitudes}(tube, fans[tube.fan]);
    verdicts[index] = {
        .narrow_for = from_wavefronts ? rays.narrow_for : 0,
        .pieces = static_cast<std::uint8_t>(pieces_for(tube, rays)),
        .holds_demarcation = rays.parted && rays.widest < lengths.resolution,
        .holds_critical_ray = holds_critical_ray(rays),
        .is_narrow = rays.widest < lengths.resolution,
        .a_grazes = rays.parted && grazes(rays.a, fans[tube.fan]) && !grazes(rays.b, fans[tube.fan]),
        .b_grazes = rays.parted && grazes(rays.b, fans[tube.fan]) && !grazes(rays.a, fans[tube.fan])};
    if (wavefronts == nullptr) return;
    const RayPoint &a = tube.a[rays.narrow_for], &b = tube.b[rays.narrow_for];
    wavefronts[index] = {a.position, a.slowness, b.position, b.slowness};
  }

 private:
  RT_INLINE static bool ends_either(const RayComparison& rays, physics::Status status) {
    return rays.a->status == status || rays.b->status == status;
  }

  /// At a corner the incidence jumps over the critical angle.
  RT_INLINE static bool holds_critical_ray(const RayComparison& rays) {
    return ends_either(rays, physics::Status::critical) && ends_either(rays, physics::Status::subcritical) &&
           !physics::is_corner(rays.a->boundary_slope, rays.b->boundary_slope);
  }

  /// Whether a leg ends along the refractor, and the ray goes on under it.
  RT_INLINE static bool grazes(const RayPoint* end, const Fan& fan) {
    constexpr float greatest_slant =
        1e-3F;  // radians; the sine is then within physics::critical_sine_error of 1
    if (!end->ends_leg || end->ends_ray() || end->formation >= fan.grazed_refractor ||
        end[1].formation < fan.grazed_refractor)
      return false;
    const Vec<float, 2> tangent = normalised(Vec<float, 2>(1, end->boundary_slope));
    return abs(cross(tangent, normalised(end->ray_slowness))) < greatest_slant;
  }

  /// Head waves start as a few wide tubes, since most would run off the model. Those that do leave their
  /// refractor must do so within a ray spacing of each other, however near they come later.
  RT_INLINE float excess_on_refractor(const Tube& tube) const {
    const Fan& fan = fans[tube.fan];
    if (!fan.of_head_waves() || tube.a->history == 0) return 0;
    return static_cast<float>((tube.to - tube.from) * fan.divergence) / lengths.ray_spacing;
  }

  RT_INLINE int pieces_for(const Tube& tube, const RayComparison& rays) const {
    const float excess = max(rays.excess, excess_on_refractor(tube));
    const int by_excess = static_cast<int>(std::ceil(clamp(excess, 1.0F, float{most_pieces})));
    if (!rays.parted || !demarcation_needs_split(tube, rays)) return by_excess;
    // A narrow tube has only its demarcation left to find, which the most pieces find in the fewest rounds.
    const bool narrow = rays.widest < max(lengths.ray_spacing, lengths.resolution);
    return max(by_excess, narrow ? most_pieces : 2);
  }

  /// Two kinds of demarcation have no limit but the digits of the ray parameter. At a critical angle, rays
  /// that graze below the interface stay together, yet come out of it far apart. And wherever two legs end
  /// apart, a branch of arrivals may lie between them; but not if a first leg has simply left the
  /// model.
  RT_INLINE bool demarcation_needs_split(const Tube& tube, const RayComparison& rays) const {
    const RayPoint& a = *rays.a;
    const RayPoint& b = *rays.b;
    const float apart = lengths.resolution / 64;  // a few roundings of a point
    const bool first_leg_leaves = a.history == 0 && (a.ends_ray() || b.ends_ray());
    if (ends_either(rays, physics::Status::critical)) return true;
    if (distance(a, b) > apart && !first_leg_leaves) return true;
    return tube.demarcation_splits <
           (from_wavefronts ? demarcation_splits_from_wavefront : demarcation_splits_from_shot);
  }
};

}  // namespace raytrace::kernels
