#pragma once

#include "kernels/fan/ray_cell.hpp"
#include "kernels/fan/tube.hpp"
#include "math/ruler.hpp"

namespace raytrace::kernels {

/// Finds a table's probes in one share of a tube's cells, a few at a time.
class ProbesInTube {
 public:
  struct Found {
    const RayPoint *a, *b, *c;
    int ix, iz;

    /// A joint counts as a point of ray a.
    RT_INLINE RayCell cell() const { return {*a, *b, *c, c != b + 1}; }
  };
  static constexpr int at_once = 16;

  RT_INLINE ProbesInTube(const Tube& tube, const TubeShare& share, const Ruler<double>& xs,
                         const Ruler<double>& zs, float ray_spacing)
      : xs_(xs),
        zs_(zs),
        stop_(tube.stop),
        widest_(widest_cell * ray_spacing),
        stride_(share.stride),
        at_{tube.a, tube.b} {
    // The joint comes before the other cells.
    const int joints = tube.joint == nullptr ? 0 : 1;
    at_.c = share.first < joints ? tube.joint : walk_past(share.first - joints);
    begin_cell();
  }

  /// Returns how many it has listed, which is fewer than there is room for only at the tube's end.
  RT_INLINE int list(Found (&found)[at_once]) {
    for (int count = 0;; next_cell()) {
      if (at_.c == nullptr) return count;
      const RayCell cell = at_.cell();
      for (; at_.ix < xs_.count && xs_.marks[at_.ix] <= high_.x; ++at_.ix, at_.iz = first_row_) {
        for (; at_.iz < zs_.count && zs_.marks[at_.iz] <= high_.z; ++at_.iz) {
          if (count == at_once) return count;
          if (cell.holds({xs_.marks[at_.ix], zs_.marks[at_.iz]})) found[count++] = at_;
        }
      }
    }
  }

 private:
  /// In ray spacings. A sound cell's diagonal is under 1.5; a tube that could not be split far enough counts
  /// only until its rays are twice that apart.
  static constexpr float widest_cell = 3;

  RT_INLINE void next_cell() {
    const bool on_a = at_.c == at_.a + 1, on_b = at_.c == at_.b + 1;
    at_.a += on_a ? 1 : 0;
    at_.b += on_b ? 1 : 0;
    at_.c = walk_past(stride_ - 1);
    begin_cell();
  }

  /// Walks past so many cells in which the wave arrives, and returns the third corner of the next; null if
  /// there is none.
  RT_INLINE const RayPoint* walk_past(int cells) {
    const RayPoint* corner = nullptr;
    const auto visit = [&](const RayPoint& a, const RayPoint& b, const RayPoint& next, bool /*on_a*/) {
      if (&a == stop_ && a.t == b.t) return false;
      if (a.events_left > 0) return true;
      if (squared_norm(a.position - b.position) > square(widest_)) return false;
      if (cells-- == 0) corner = &next;
      return corner == nullptr;
    };
    while (walk_leg(at_.a, at_.b, visit) && enter_next_leg(at_.a, at_.b)) {
    }
    return corner;
  }

  /// At the first probe of the rectangle round it.
  RT_INLINE void begin_cell() {
    if (at_.c == nullptr) return;
    const auto corners = [&](auto pick) {
      return per_axis([&](float a, float b, float c) -> double { return pick(pick(a, b), c); },
                      at_.a->position, at_.b->position, at_.c->position);
    };
    const Vec<double, 2> low = corners([](float u, float v) { return min(u, v); });
    high_ = corners([](float u, float v) { return max(u, v); });
    at_.ix = xs_.passed(low.x);
    at_.iz = first_row_ = zs_.passed(low.z);
  }

  const Ruler<double>&xs_, &zs_;
  const RayPoint* stop_;
  float widest_;
  int stride_;
  Found at_;  ///< the next probe to try
  Vec<double, 2> high_ = {};
  int first_row_ = 0;
};

}  // namespace raytrace::kernels
