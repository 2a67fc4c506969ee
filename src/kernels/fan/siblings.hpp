#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/fan/fan_job.hpp"
#include "kernels/fan/judge_tubes.hpp"

/// The tubes that a search has yet to judge, and how they get their rays' points. These lists stay where
/// kernels run, from round to round; the host reads only their lengths.
namespace raytrace::kernels {

/// A ray of a fan: how it starts, and where its points are.
struct KeptRay {
  static constexpr int not_traced = -1, given_up = -2;  ///< rounds
  static constexpr int as_before = -1;  ///< a slot: that of the last ray of the siblings before

  FanRay start;
  const RayPoint* points = nullptr;
  int round = not_traced;  ///< that keeps its points
  int slot = 0;            ///< in a list of rays to trace

  RT_INLINE bool has_points() const { return round >= 0; }
};

/// The pieces that one tube was split into, or some of a fan's first tubes. Each lies between two of the
/// rays.
struct Siblings {
  KeptRay rays[JudgeTubes::most_pieces + 1];
  int pieces = 0;
  int first_point = 0;         ///< the number of the point at which the tubes start
  int demarcation_splits = 0;  ///< as in Tube
  int first_tube = 0;          ///< among those that are judged together
};

/// Lists the rays that have no points, and numbers the tubes.
struct ListRays {
  struct Counts {
    int new_rays, old_rays;  ///< an old one's points were given up
    int tubes;
    Word points_skipped;  ///< by new rays that start on a wavefront
  };

  Siblings* siblings;
  FanRay *new_rays, *old_rays;
  Counts* counts;

  RT_INLINE void operator()(int index) const {
    Siblings& own = siblings[index];
    own.first_tube = atomic_add(&counts->tubes, own.pieces);
    const int fresh = list(own, 0, KeptRay::not_traced, new_rays, &counts->new_rays);
    const bool shares = index > 0 && share_an_old_ray(siblings[index - 1], own);
    if (shares) own.rays[0].slot = KeptRay::as_before;
    list(own, shares ? 1 : 0, KeptRay::given_up, old_rays, &counts->old_rays);
    if (own.first_point > 0) atomic_add(&counts->points_skipped, static_cast<Word>(fresh) * own.first_point);
  }

 private:
  /// On a CPU the splits of neighbouring tubes are neighbours in the list too.
  RT_INLINE static bool share_an_old_ray(const Siblings& before, const Siblings& after) {
    const KeptRay &last = before.rays[before.pieces], &first = after.rays[0];
    return last.round == KeptRay::given_up && first.round == KeptRay::given_up &&
           last.start.fan == first.start.fan && last.start.parameter == first.start.parameter;
  }

  /// Siblings' rays stay side by side, as they cross the same cells.
  RT_INLINE static int list(Siblings& own, int from, int kind, FanRay* rays, int* listed) {
    int count = 0;
    for (int i = from; i <= own.pieces; ++i) count += own.rays[i].round == kind ? 1 : 0;
    if (count == 0) return 0;
    for (int i = from, slot = atomic_add(listed, count); i <= own.pieces; ++i) {
      if (own.rays[i].round != kind) continue;
      rays[slot] = own.rays[i].start;
      own.rays[i].slot = slot++;
    }
    return count;
  }
};

/// Gives the listed rays their points, once they are traced, and makes the tubes.
struct FormTubes {
  Siblings* siblings;
  const RayPoint *new_points, *old_points;
  int capacity;  ///< points a ray
  int round;     ///< that keeps these points, or KeptRay::given_up
  Tube* tubes;

  RT_INLINE void operator()(int index) const {
    Siblings& own = siblings[index];
    for (int i = 0; i <= own.pieces; ++i) {
      KeptRay& ray = own.rays[i];
      if (ray.has_points()) continue;
      const Siblings& before = siblings[max(index - 1, 0)];
      const int slot = ray.slot == KeptRay::as_before ? before.rays[before.pieces].slot : ray.slot;
      ray.points =
          (ray.round == KeptRay::not_traced ? new_points : old_points) + std::int64_t{slot} * capacity;
      ray.round = round;
    }
    const auto start_of = [&](int i) {
      return own.rays[i].points + (own.first_point - own.rays[i].start.first_point);
    };
    for (int i = 0; i < own.pieces; ++i) {
      const FanRay &a = own.rays[i].start, &b = own.rays[i + 1].start;
      const RayPoint* joint = own.first_point > 0 && i > 0 ? start_of(0) : nullptr;
      tubes[own.first_tube + i] = {start_of(i), start_of(i + 1), nullptr, joint,
                                   a.parameter, b.parameter,     a.fan,   own.demarcation_splits};
    }
  }
};

}  // namespace raytrace::kernels
