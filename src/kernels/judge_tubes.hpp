#pragma once

#include "kernels/tube.hpp"

namespace raytrace::kernels {

struct Verdict {
  int narrow_for;       ///< nodes from its start to the last at which a ray can be put between its two
  std::uint8_t pieces;  ///< to split the tube into; 1 accepts it
  bool squeezed;        ///< its rays are inseparable up to where they part ways
  bool critical;        ///< it holds the critical ray of a head wave
};

/// Decides, for each tube, whether the rays between its two can be told from those two.
struct JudgeTubes {
  const Fan* fans;
  const Tube* tubes;
  Gauge gauge;
  bool dynamic;
  bool inserts;  ///< new rays will start on a wavefront
  Verdict* verdicts;

  static constexpr int most_pieces = 4;
  static constexpr float narrow = 0.75F;       ///< of the strain that a tube can bear
  static constexpr float widest_turn = 0.25F;  ///< radians between the rays' directions
  /// Splits past `gauge.fine`. Near a critical angle there is no limit but the angle's digits: rays that
  /// graze below an interface stay together, yet come out of it far apart.
  static constexpr int squeezes_at_an_edge = 4;

  RT_INLINE void operator()(int index) const {
    using physics::Status;
    const Tube& tube = tubes[index];
    const Fan& fan = fans[tube.fan];
    const auto width = static_cast<float>((tube.to - tube.from) * fan.q_scale());
    const Node* a = tube.a;
    const Node* b = tube.b;
    float strain = 0;  // over 1 where the tube is too wide
    auto apart = static_cast<float>((tube.to - tube.from) * fan.reach);
    bool parted = a->history != b->history;
    int narrow_for = 0;

    const auto compare = [&](const Node& on_a, const Node& on_b, const Node& /*next*/, bool /*on_a*/) {
      if (on_a.t != on_b.t) return true;
      apart = max(apart, distance(on_a, on_b));
      const float here = strain_between(on_a, on_b, width);
      if (here < narrow && !on_a.ends_leg && !on_b.ends_leg) narrow_for = static_cast<int>(&on_a - tube.a);
      strain = max(here, strain);
      return strain <= (inserts ? 1 : most_pieces - 1);
    };
    while (!parted && walk_leg(a, b, compare)) {
      parted = !end_together(*a, *b);
      if (parted || enter_next_leg(a, b)) continue;
      parted = !stop_together(*a, *b);
      break;
    }

    const bool at_critical = a->status == Status::critical || b->status == Status::critical;
    const bool holds_head_wave =
        at_critical && (a->status == Status::subcritical || b->status == Status::subcritical);
    // A ray that starts on a wavefront is placed to float32's precision, which ends the squeezing sooner.
    const bool fan_out =
        distance(*a, *b) > gauge.spacing && (a->history != 0 || !(a->ends_ray() || b->ends_ray()));
    const bool may_squeeze = at_critical || fan_out || tube.squeezes < (inserts ? 2 : squeezes_at_an_edge);
    const bool squeezed = parted && apart < gauge.fine;
    int pieces = static_cast<int>(std::ceil(clamp(strain, 1.0F, static_cast<float>(most_pieces))));
    if (parted && may_squeeze) {
      pieces = squeezed ? most_pieces : max(pieces, apart < gauge.spacing ? most_pieces : 2);
    }
    verdicts[index] = {inserts ? narrow_for : 0, static_cast<std::uint8_t>(pieces), squeezed,
                       holds_head_wave};
  }

 private:
  /// For two nodes of one time. A wavefront's chord is square to the mean of its ends' directions to third
  /// order, and as long as the paraxial rays say; where it is not, a fold may hide between the rays.
  RT_INLINE float strain_between(const Node& a, const Node& b, float width) const {
    const float dx = b.x - a.x;
    const float dz = b.z - a.z;
    const float va = 1 / sqrt(a.px * a.px + a.pz * a.pz);
    const float vb = 1 / sqrt(b.px * b.px + b.pz * b.pz);
    const float ex = (a.px * va + b.px * vb) / 2;
    const float ez = (a.pz * va + b.pz * vb) / 2;
    const float turn = sqrt(square(a.px * va - b.px * vb) + square(a.pz * va - b.pz * vb));
    float crooked = abs(dx * ex + dz * ez) / 0.01F;
    if (dynamic) {
      crooked = max(crooked, abs(dx * ez - dz * ex - (a.q + b.q) / 2 * width) / 0.05F);
      crooked = max(crooked, abs(a.q - b.q) * width);
    }
    return max(max(sqrt(dx * dx + dz * dz) / gauge.spacing, turn / widest_turn),
               min(crooked / gauge.spacing, 2.0F));
  }

  /// Whether a leg's ends are near each other and the chord between them lies on their boundary.
  RT_INLINE bool end_together(const Node& a, const Node& b) const {
    if (distance(a, b) > gauge.spacing) return false;
    if (a.status == physics::Status::max_time || b.status == physics::Status::max_time) return true;
    const float run = b.x - a.x;
    const float bow = abs(run * (b.boundary_slope - a.boundary_slope)) / 8;
    const float twist = abs(b.z - a.z - run * (a.boundary_slope + b.boundary_slope) / 2) / 4;
    const bool on_a_side = a.status == physics::Status::left || a.status == physics::Status::right;
    return on_a_side || bow + (a.boundary_slope == b.boundary_slope ? 0 : twist) <= gauge.fine / 2;
  }

  /// For legs that are not both followed by like ones: whether nothing is lost between them all the same.
  /// Fans run a little past max_time, so nothing is there. Rays that leave by two edges must hug the corner.
  RT_INLINE bool stop_together(const Node& a, const Node& b) const {
    using physics::Status;
    if (a.status == Status::max_time || b.status == Status::max_time) return true;
    if (!a.ends_ray() || !b.ends_ray()) return false;
    return a.status == b.status ||
           (a.status <= Status::right && b.status <= Status::right && distance(a, b) < gauge.fine / 2);
  }
};

}  // namespace raytrace::kernels
