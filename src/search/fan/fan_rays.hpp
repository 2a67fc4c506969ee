#pragma once

#include <span>
#include <vector>

#include "kernels/fan/siblings.hpp"
#include "run/buffer.hpp"
#include "run/pipeline.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {

/// A search's fans, on the host and where kernels can reach them.
struct PlacedFans {
  std::vector<kernels::Fan> list;
  run::Buffer<kernels::Fan> placed;
};

/// Siblings that are judged together, and their tubes.
struct RoundPart {
  kernels::Siblings* siblings;
  int count;
  run::Buffer<kernels::Tube> tubes;
};

/// Traces the rays of fans, in blocks, and keeps as many blocks as fit. A ray whose points have been given up
/// is traced again when they are next needed, to the same bits.
class FanRays {
 public:
  FanRays(const run::Batch& batch, const FanSettings& settings, const PlacedFans& fans, double bytes);

  /// Gives up the points of the earlier rounds that are no longer in use.
  void begin_round(std::span<const int> rounds_in_use);
  /// Takes as many of these siblings as there is room for, and one at least. Their points last until the next
  /// call.
  RoundPart trace(kernels::Siblings* siblings, int most);

  int rounds() const { return static_cast<int>(kept_.size()); }
  /// Each ray counts once, so that this does not depend on the memory.
  std::int64_t steps() const { return steps_; }

 private:
  using Block = run::Buffer<kernels::RayPoint>;

  struct Listed {
    int siblings;
    run::Buffer<kernels::FanRay> new_rays, old_rays;
    kernels::ListRays::Counts counts;

    std::int64_t rays() const { return counts.new_rays + counts.old_rays; }
  };

  double bytes_left() const;
  Listed list_what_fits(kernels::Siblings* siblings, int most) const;
  void set_strengths(const run::Buffer<kernels::FanRay>& rays, int count) const;
  std::int64_t launch(const run::Buffer<kernels::FanRay>& rays, int count, kernels::RayPoint* points,
                      int* overflows) const;

  const run::Batch& batch_;
  const FanSettings& settings_;
  const PlacedFans& fans_;
  double bytes_;
  int capacity_;                          ///< points a ray
  std::vector<std::vector<Block>> kept_;  ///< by round
  Block latest_;                          ///< if it is not kept
  std::int64_t points_kept_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace raytrace::search
