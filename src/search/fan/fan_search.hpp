#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kernels/fan/fan_job.hpp"
#include "kernels/fan/judge_tubes.hpp"
#include "run/buffer.hpp"
#include "run/pipeline.hpp"
#include "search/fan/first_fans.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {

/// Tubes that need no more splitting, where kernels can reach them.
struct FinalTubes {
  const kernels::Fan* fans;
  const kernels::Tube* tubes;
  int count;
};

/// Refines a fan for each shot and phase of a batch until neighbouring rays stay together, in rounds: trace
/// the new rays, judge the new tubes, split those that are too wide. A fan's rounds do not depend on what
/// else is in the batch.
class FanSearch {
 public:
  FanSearch(const run::Batch& batch, const FanSettings& settings);

  /// `consume` sees each final tube once, while its rays' points exist.
  void refine(const std::function<void(const FinalTubes&)>& consume);

  const std::vector<kernels::Fan>& fans() const { return fans_; }
  const kernels::Fan* placed_fans() const { return placed_fans_.data(); }
  std::int64_t steps() const { return steps_; }
  /// Tubes that were still too wide when their fan ran out of rays or of digits.
  std::int64_t unresolved() const { return unresolved_; }

 private:
  struct RayId {
    int round, index;
    int first_point;
  };

  /// A kernels::Tube that is still to be judged, by its rays' numbers: their points may not exist yet.
  struct OpenTube {
    RayId a, b;
    double from, to;
    int fan, demarcation_splits;
    int first_point;
    std::optional<RayId> joint;
  };

  struct Round {
    run::Buffer<kernels::RayPoint> points;
    int capacity;
  };

  void open(const FirstFan& first);
  RayId add_ray(const kernels::FanRay& ray);
  const kernels::RayPoint* point_of(RayId ray, int number) const;
  void trace_new_rays();
  std::vector<kernels::Verdict> judge(const std::vector<kernels::Tube>& tubes) const;
  std::vector<kernels::Tube> split_or_accept(const std::vector<kernels::Tube>& tubes,
                                             std::vector<kernels::Verdict> verdicts);
  void split(const OpenTube& tube, const kernels::Verdict& verdict);
  void release_unused_rounds();

  const run::Batch& batch_;
  const FanSettings& settings_;
  int capacity_;  ///< points a ray
  std::vector<kernels::Fan> fans_;
  std::vector<int> rays_left_;  ///< by fan
  run::Buffer<kernels::Fan> placed_fans_;
  std::vector<kernels::FanRay> new_rays_;
  std::vector<OpenTube> open_;
  std::vector<Round> rounds_;
  std::int64_t steps_ = 0;
  std::int64_t unresolved_ = 0;
};

}  // namespace raytrace::search
