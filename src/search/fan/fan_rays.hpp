#pragma once

#include <span>
#include <vector>

#include "kernels/fan/fan_job.hpp"
#include "run/buffer.hpp"
#include "run/pipeline.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {

/// A ray of a fan: how it starts, and where its points are.
struct KeptRay {
  kernels::FanRay start;
  int block = -1;  ///< none before it is first traced
  int slot = 0;
};

/// Traces the rays of fans, in blocks, and keeps as many blocks as fit. A ray whose points have been given up
/// is traced again when they are next needed, to the same bits.
class FanRays {
 public:
  FanRays(const run::Batch& batch, const FanSettings& settings, double bytes);

  bool has_points(const KeptRay& ray) const { return ray.block >= 0 && blocks_[ray.block].points.size() > 0; }
  const kernels::RayPoint* point_of(const KeptRay& ray, int number) const;

  /// How many rays the next block may have.
  std::int64_t room() const;
  /// False if some ray has more points than there was room for. There is then room for fewer, longer rays.
  bool trace(const kernels::Fan* fans, std::vector<KeptRay*> rays);
  /// Once the latest block has been used: gives it up if it leaves too little room for the next.
  void make_room();
  void keep_only(std::span<const KeptRay> rays);

  /// Each ray counts once, so that this does not depend on the memory.
  std::int64_t steps() const { return steps_; }

 private:
  struct Block {
    run::Buffer<kernels::RayPoint> points;
    int capacity;
  };

  double bytes_left() const;
  std::int64_t launch(const kernels::Fan* fans, std::span<KeptRay* const> rays, kernels::RayPoint* points,
                      int* overflows) const;

  const run::Batch& batch_;
  const FanSettings& settings_;
  double bytes_;
  int capacity_;  ///< points a ray
  std::vector<Block> blocks_;
  std::int64_t points_held_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace raytrace::search
