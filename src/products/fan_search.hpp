#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kernels/fan_job.hpp"
#include "kernels/judge_tubes.hpp"
#include "trace/buffer.hpp"
#include "trace/pipeline.hpp"

namespace raytrace::products {

kernels::Gauge gauge_of(const survey::Survey& survey);

/// New rays are traced from the shot, in double: float32 angles cannot tell apart the rays that carry first
/// arrivals along fast layers. Where only times and angles are wanted, in one layer, they start instead on
/// the wavefront where their tube was last narrow. That needs far fewer steps, and only float32.
bool inserts_rays(const survey::Survey& survey);

/// Refines a fan for each shot and phase of a batch until neighbouring rays stay together, in rounds: trace
/// the new rays, judge the new tubes, split those that are too wide. A fan's rounds do not depend on what
/// else is in the batch.
class FanSearch {
 public:
  /// Sees each final tube once, while its rays' nodes exist.
  using Consumer = std::function<void(const kernels::Fan* fans, const kernels::Tube* tubes, int count)>;

  explicit FanSearch(const trace::Batch& batch);

  void run(const Consumer& consume);

  const std::vector<kernels::Fan>& fans() const { return fans_; }
  const kernels::Fan* placed_fans() const { return placed_fans_.data(); }
  std::int64_t steps() const { return steps_; }
  /// Tubes that were still too wide when their fan ran out of rays or of digits.
  std::int64_t unresolved() const { return unresolved_; }

  /// About the memory that one fan's nodes take.
  static double likely_bytes(const survey::Survey& survey);

 private:
  struct RayId {
    int round, index;
    int first_node;
  };

  struct OpenTube {
    RayId a, b;
    double from, to;
    int fan, squeezes;
    int first_node;
    std::optional<RayId> joint;
  };

  struct Round {
    trace::Buffer<kernels::Node> nodes;
    int room;
  };

  void open_fan(const kernels::Fan& fan, const std::vector<double>& parameters);
  void open_angles(const kernels::Fan& fan);
  void open_over_shot(kernels::Fan fan);
  void open_head_waves(const OpenTube& critical);
  RayId add_ray(const kernels::FanRay& ray);
  const kernels::Node* node_of(RayId ray, int node) const;
  void trace_new_rays();
  std::vector<kernels::Verdict> judge(const std::vector<kernels::Tube>& tubes) const;
  std::vector<kernels::Tube> split_or_accept(const std::vector<kernels::Tube>& tubes,
                                             std::vector<kernels::Verdict> verdicts);
  void split(const OpenTube& tube, const kernels::Verdict& verdict);
  void release_unused_rounds();

  const trace::Batch& batch_;
  const survey::Survey& survey_;
  bool dynamic_;
  bool inserts_;
  double interval_;  ///< between nodes
  int room_;         ///< nodes a ray
  std::vector<kernels::Fan> fans_;
  std::vector<int> rays_left_;  ///< by fan
  trace::Buffer<kernels::Fan> placed_fans_;
  std::vector<kernels::FanRay> new_rays_;
  std::vector<OpenTube> open_;
  std::vector<Round> rounds_;
  std::int64_t steps_ = 0;
  std::int64_t unresolved_ = 0;
};

}  // namespace raytrace::products
