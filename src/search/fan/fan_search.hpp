#pragma once

#include <functional>
#include <map>
#include <vector>

#include "kernels/fan/judge_tubes.hpp"
#include "search/fan/fan_rays.hpp"
#include "search/fan/first_fans.hpp"

namespace raytrace::search {

/// Tubes that will be split no more, where kernels can reach them.
struct FinalTubes {
  const kernels::Fan* fans;
  const kernels::Tube* tubes;
  int count;
  int unresolved;  ///< the last so many are still too wide: their fan has run out of rays or of digits
};

/// Refines a fan for each of some shots and phases until neighbouring rays stay together, in rounds: trace
/// the new rays, judge the new tubes, split those that are too wide. A round is taken in as many parts as its
/// rays need to fit in memory. What becomes of a tube depends neither on those nor on the other fans.
class FanSearch {
 public:
  /// What an open tube and its ray take on the host, in this round's lists and the next's.
  static constexpr double bytes_a_tube = 150;

  FanSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
            const SearchRoom& room);

  /// `consume` sees each final tube once, while its rays' points exist. Throws OutOfMemory if the tubes do
  /// not fit, unless there is only one shot and phase.
  void refine(const std::function<void(const FinalTubes&)>& consume);

  /// The list grows as head waves are found.
  const std::vector<kernels::Fan>& fans() const { return fans_; }
  const kernels::Fan* placed_fans() const { return placed_fans_.data(); }
  std::int64_t steps() const { return tracer_.steps(); }
  /// By shot of the range: how many of its final tubes were unresolved.
  const std::vector<std::int64_t>& unresolved() const { return unresolved_; }

 private:
  /// A kernels::Tube that is still to be judged, by its rays' places in the round's list.
  struct OpenTube {
    int a, b;
    int first_point = 0;
    int demarcation_splits = 0;
    int sibling = 0;  ///< its place among the pieces that one tube was split into
  };

  struct Round {
    std::vector<KeptRay> rays;
    std::vector<OpenTube> tubes;
  };

  void open(FirstFan first);
  void add_fan(const FirstFan& first);
  void give_tips(kernels::Fan& fan);
  int add_ray(kernels::FanRay ray);
  int carry_ray(int index);
  void begin_round();
  std::size_t trace_part(std::size_t first);
  std::vector<kernels::Tube> tubes_of(std::span<const OpenTube> part) const;
  void work_through(std::span<const OpenTube> part, const std::function<void(const FinalTubes&)>& consume);
  void split(const OpenTube& tube, const kernels::Verdict& verdict, const kernels::Wavefront* wavefront);

  const run::Batch& batch_;
  const FanSettings& settings_;
  const FanRange range_;
  const SearchRoom room_;
  FanRays tracer_;
  std::map<int, run::Buffer<Vec<double, 2>>> tips_;  ///< by phase: those of its reflectors
  std::vector<kernels::Fan> fans_;
  std::vector<double> rays_left_;  ///< by fan
  std::vector<bool> may_split_;    ///< by fan, in this round
  run::Buffer<kernels::Fan> placed_fans_;
  std::vector<run::Buffer<kernels::Wavefront>> wavefronts_;  ///< that rays start on, however often
  Round round_, next_;
  int last_carried_ = -1, last_carried_to_ = -1;  ///< a ray's places in this round and the next
  std::vector<std::int64_t> unresolved_;
};

}  // namespace raytrace::search
