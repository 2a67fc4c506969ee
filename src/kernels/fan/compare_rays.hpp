#pragma once

#include "kernels/fan/tube.hpp"

/// Measures how alike a tube's two rays are. docs/method.md, "Splitting tubes", has a figure of each test.
namespace raytrace::kernels {

/// What a walk along a tube found.
struct RayComparison {
  /// The worst of the wavefront's tests, each over its limit: about how many tubes this one should be.
  float excess = 0;
  float widest = 0;  ///< the greatest distance between the rays
  /// They go different ways, or end apart: between them lies a demarcation of ray histories, as at a corner
  /// or a critical ray.
  bool parted = false;
  int narrow_for = 0;     ///< points from the start to the last at which a ray can be put between the two
  const RayPoint *a, *b;  ///< where the walk ended
};

struct CompareRays {
  SearchLengths lengths;
  bool dynamic;             ///< the points have Q
  float greatest_excess;    ///< past this the walk stops, as nothing more could change the verdict
  bool amplitudes = false;  ///< tables interpolate the points' coefficients

  /// Radians between the wavefront's normals. An arc that turns by this leaves its chord by 3% of its length.
  static constexpr float greatest_angle = 0.25F;
  /// The next two are shares of the ray spacing. On a smooth wavefront both errors are of third order in that
  /// angle, so that these limits, tight as they are, cost few rays. Q, which depends on the model's second
  /// derivatives, is the rougher of the two.
  static constexpr float greatest_skew = 0.01F;
  static constexpr float greatest_width_error = 0.05F;
  /// The tests for a fold show that one may be there but not how large, so they only ever halve a tube.
  static constexpr float halving_excess = 2;
  /// A ray may be put on the wavefront where the excess is under this, which leaves its halves some way to
  /// run.
  static constexpr float narrow_excess = 0.75F;
  /// As a share of the coefficient. At a critical angle that goes as a square root, which a line misses by a
  /// quarter of its change. No tube is narrow enough there, nor at a zero, so the test stops at these
  /// radians.
  static constexpr float greatest_coefficient_change = 0.04F;
  static constexpr float finest_for_coefficients = 2e-5F;

  RT_INLINE RayComparison operator()(const Tube& tube, const Fan& fan) const {
    const auto radians = static_cast<float>((tube.to - tube.from) * fan.Q_scale());
    RayComparison found = {.widest = static_cast<float>((tube.to - tube.from) * fan.divergence),
                           .parted = tube.a->history != tube.b->history,
                           .a = tube.a,
                           .b = tube.b};
    const bool by_coefficient = amplitudes && !fan.of_head_waves() && radians > finest_for_coefficients;
    const auto compare = [&](const RayPoint& a, const RayPoint& b, const RayPoint& /*next*/, bool /*on_a*/) {
      if (by_coefficient && coefficients_differ(a, b))
        found.excess = max(found.excess, float{halving_excess});
      if (a.t != b.t) return true;
      const float excess = max(excess_between(a, b, radians), excess_at_tips(a, b, fan));
      if (excess < narrow_excess && !a.ends_leg && !b.ends_leg)
        found.narrow_for = static_cast<int>(&a - tube.a);
      found.widest = max(found.widest, distance(a, b));
      found.excess = max(excess, found.excess);
      return found.excess <= greatest_excess;
    };
    while (!found.parted && walk_leg(found.a, found.b, compare)) {
      found.parted = !legs_end_together(*found.a, *found.b);
      if (found.parted || enter_next_leg(found.a, found.b)) continue;
      found.parted = !rays_end_together(*found.a, *found.b);
      break;
    }
    return found;
  }

  /// For two points of one time, on rays that left so many radians apart.
  RT_INLINE float excess_between(const RayPoint& a, const RayPoint& b, float radians) const {
    const Vec<float, 2> chord = b.position - a.position;
    const Vec<float, 2> normal_a = normalised(a.slowness);
    const Vec<float, 2> normal_b = normalised(b.slowness);
    const Vec<float, 2> normal = (normal_a + normal_b) / 2;

    // A fold can hide between rays that are near each other. But a smooth wavefront's chord is square to the
    // mean of its ends' normals, and as long as the paraxial rays say.
    float fold = abs(dot(chord, normal)) / greatest_skew;
    if (dynamic) {
      const Vec<float, 2> heading = (normalised(a.ray_slowness) + normalised(b.ray_slowness)) / 2;
      fold = max(fold, abs(cross(chord, heading) - (a.Q + b.Q) / 2 * radians) / greatest_width_error);
      fold = max(fold, abs(a.Q - b.Q) * radians);
    }
    const float width_excess = norm(chord) / lengths.ray_spacing;
    const float angle_excess = norm(normal_a - normal_b) / greatest_angle;
    return max(max(width_excess, angle_excess), min(fold / lengths.ray_spacing, halving_excess));
  }

  /// A reflector that is short, or seen on edge, could lie wholly between two rays that both miss it. So a
  /// tube that passes within its own width of a tip is halved, down to the resolution.
  RT_INLINE float excess_at_tips(const RayPoint& a, const RayPoint& b, const Fan& fan) const {
    for (int i = 0; i < fan.tip_count && a.events_left > 0; ++i) {
      const RayCentred from_a(a, fan.tips[i]);
      if (abs(from_a.s) > lengths.ray_spacing) continue;
      const RayCentred from_b(b, fan.tips[i]);
      const double width = abs(from_a.n - from_b.n);
      if (width > lengths.resolution && min(abs(from_a.n), abs(from_b.n)) < width) return halving_excess;
    }
    return 0;
  }

  /// Whether a leg's ends are near each other and the chord between them lies on their boundary.
  RT_INLINE bool legs_end_together(const RayPoint& a, const RayPoint& b) const {
    using physics::Status;
    if (distance(a, b) > lengths.ray_spacing) return false;
    if (a.status == Status::max_time || b.status == Status::max_time) return true;
    if (a.status == Status::left || a.status == Status::right) return true;  // the sides are straight

    // Take the boundary for the Hermite cubic of its ends. Its parabola leaves the chord by run * (the change
    // of slope) / 8. The rest is S-shaped, and strays by under 1/4 of what the mean slope misses the far end
    // by.
    const auto [run, drop] = b.position - a.position;
    const float bow = abs(run * (b.boundary_slope - a.boundary_slope)) / 8;
    const float twist = abs(drop - run * (a.boundary_slope + b.boundary_slope) / 2) / 4;
    return bow + (a.boundary_slope == b.boundary_slope ? 0 : twist) <= nearness();
  }

  /// For legs that are not both followed by like ones: whether nothing is lost between them all the same.
  /// Fans run a little past max_time, so nothing is there. Rays that leave by two edges must hug the corner.
  RT_INLINE bool rays_end_together(const RayPoint& a, const RayPoint& b) const {
    using physics::Status;
    if (a.status == Status::max_time || b.status == Status::max_time) return true;
    if (!a.ends_ray() || !b.ends_ray()) return false;
    return a.status == b.status ||
           (left_model(a.status) && left_model(b.status) && distance(a, b) < nearness());
  }

 private:
  RT_INLINE static bool coefficients_differ(const RayPoint& a, const RayPoint& b) {
    constexpr float negligible = 1e-9F;  // what rounding leaves of a contact with no contrast is less
    const float greater = max(a.coefficient, b.coefficient);
    if (a.events_left > 0 || greater < negligible) return false;
    return a.coefficient_signs != b.coefficient_signs ||
           abs(a.coefficient - b.coefficient) > greatest_coefficient_change * greater;
  }

  /// Tables probe a whole resolution inside a boundary, so tubes that keep within half of one cover them.
  RT_INLINE float nearness() const { return lengths.resolution / 2; }
};

}  // namespace raytrace::kernels
