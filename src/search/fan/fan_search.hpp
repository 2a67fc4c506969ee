#pragma once

#include <functional>
#include <map>
#include <vector>

#include "kernels/fan/split_tubes.hpp"
#include "search/fan/fan_rays.hpp"
#include "search/fan/first_fans.hpp"

namespace raytrace::search {

/// Tubes that will be split no more, where kernels can reach them.
struct FinalTubes {
  const kernels::Fan* fans;
  const kernels::Tube* tubes;
  int count;
  bool are_resolved;  ///< else they are still too wide: their fan has run out of rays or of digits
};

/// Refines a fan for each of some shots and phases until neighbouring rays stay together, in rounds: trace
/// the new rays, judge the new tubes, split those that are too wide. Kernels do all three, and the host keeps
/// count. A round is taken in as many parts as its rays need to fit in memory. What becomes of a tube depends
/// neither on those nor on the other fans, nor on the order of the lists.
class FanSearch {
 public:
  /// What an open tube takes, in this round's list and the next's. Siblings are three on average.
  static constexpr double bytes_a_tube = 2.0 * sizeof(kernels::Siblings) / 3;

  FanSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
            const SearchRoom& room);

  /// `consume` sees each final tube once, while its rays' points exist. Throws OutOfMemory if the tubes do
  /// not fit, unless there is only one shot and phase.
  void refine(const std::function<void(const FinalTubes&)>& consume);

  /// The list grows as head waves are found.
  const std::vector<kernels::Fan>& fans() const { return fans_.list; }
  const kernels::Fan* placed_fans() const { return fans_.placed.data(); }
  std::int64_t steps() const { return rays_.steps(); }
  /// By shot of the range: how many of its final tubes were unresolved.
  const std::vector<std::int64_t>& unresolved() const { return unresolved_; }

 private:
  /// The first `count` of a buffer.
  struct OpenTubes {
    run::Buffer<kernels::Siblings> siblings;
    int count = 0;
  };

  /// Of one fan.
  struct Allowance {
    double rays_left;
    int open_tubes;
  };

  void open(FirstFan first);
  void add_fan(const FirstFan& first);
  void give_tips(kernels::Fan& fan);
  bool begin_round();
  void take_part(const RoundPart& part, const std::function<void(const FinalTubes&)>& consume);
  void end_round();

  const run::Batch& batch_;
  const FanSettings& settings_;
  const FanRange range_;
  const SearchRoom room_;
  std::map<int, run::Buffer<Vec<double, 2>>> tips_;  ///< by phase: those of its reflectors
  PlacedFans fans_;
  std::vector<Allowance> allowances_;
  FanRays rays_;
  std::vector<run::Buffer<kernels::Wavefront>> wavefronts_;  ///< that rays start on, however often
  std::vector<kernels::Siblings> first_tubes_;               ///< of the fans that start in the next round
  OpenTubes round_, next_;
  /// As in kernels::SplitTubes, for this round.
  run::Buffer<std::uint8_t> may_split_;
  run::Buffer<kernels::FanTally> tallies_;
  run::Buffer<int> rounds_in_use_;
  std::vector<std::int64_t> unresolved_;
};

}  // namespace raytrace::search
