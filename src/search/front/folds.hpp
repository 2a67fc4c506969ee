#pragma once

#include <span>
#include <vector>

#include "search/front/aimer.hpp"

namespace raytrace::search {

struct Partners {
  static constexpr int most_a_ray = 2;

  std::vector<kernels::Target3d> targets;
  std::vector<std::size_t> owners;  ///< the rays that they are the partners of
};

/// Beside a caustic rays arrive in pairs, too alike for a front to tell apart. The tube's area is linear in
/// the take-off direction there, so a trial along each of its axes says where it vanishes. The partner ray
/// lies as far beyond.
Partners partners_across_folds(Aimer& aimer, std::span<const TwoPointRay3d> rays, double ray_spacing);

}  // namespace raytrace::search
