#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "kernels/front/grid_front.hpp"
#include "search/front/demarcation.hpp"
#include "search/front/lineage.hpp"

namespace raytrace::search {

/// A tube that is still to be judged.
struct OpenFrontTube {
  kernels::FrontTube tube;
  int generation = 0;
  int stalled = 0;                              ///< splits since its start last moved on
  float share = 1;                              ///< of the area that it had then
  int idle = 0;                                 ///< cuts in a row that left nearly all of it
  std::shared_ptr<const Lineage> lineage = {};  ///< kept only if arrivals are sought
};

/// The tubes of one round, with their verdicts.
struct FrontRound {
  kernels::JudgedTubes judged;
  std::span<const OpenFrontTube> tubes;
  RayPool& pool;
};

/// How many generations of tubes each fan may have. That bounds a search in a model where rays part without
/// end, by something that follows from the survey alone.
class Generations {
 public:
  int of(int fan) const;
  void lower(int fan);

 private:
  std::vector<int> lowered_;  ///< how often, by fan
};

/// Refines a front for each of some shots and phases, in rounds: trace the new rays, judge some tubes, hand
/// them on as far as they serve, and split them there. The latest tubes are taken first, so that few rays are
/// held at once. What becomes of a tube depends on its own rays alone.
class FrontSearch {
 public:
  /// What a fan takes to be searched at full speed on a core, and the least that any can.
  static double ample_bytes(const FanSettings& settings);

  FrontSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
              const SearchRoom& room);

  /// `consume` sees each tube once. Returns false, having lowered their generations, if some fans grew too
  /// large: the search must then be made anew.
  bool refine(Generations& generations, const std::function<void(const FrontRound&)>& consume);

  const std::vector<kernels::FrontFan>& fans() const { return fans_; }
  const kernels::FrontFan* placed_fans() const { return placed_fans_.data(); }
  std::int64_t steps() const { return pool_.steps(); }
  /// By shot of the range: how many tubes were given up for their generation.
  const std::vector<std::int64_t>& unresolved() const { return unresolved_; }

 private:
  struct Judged {
    const OpenFrontTube& open;
    const kernels::FrontVerdict& verdict;
    const kernels::TubeSection* section;
  };

  void add_first_tubes(std::size_t count);
  void work_through(const Generations& generations, const std::function<void(const FrontRound&)>& consume);
  bool is_spent(const OpenFrontTube& open);
  bool may_go_on(const Judged& tube, const Generations& generations);
  void halve(const Judged& tube, double share);
  void cut(const Judged& tube, const Cut& found);
  void divide_at_middles(std::span<const Judged> tubes);
  void swap(const Judged& tube);
  void renew(const Judged& tube);
  OpenFrontTube successor(const Judged& tube) const;
  OpenFrontTube with_ray(const Judged& tube, int corner, int slot, const Vec<float, 3>& weights) const;
  void push(OpenFrontTube tube);

  const run::Batch& batch_;
  const FanSettings& settings_;
  const bool keeps_lineage_;
  std::vector<kernels::FrontFan> fans_;
  run::Buffer<kernels::FrontFan> placed_fans_;
  RayPool pool_;
  std::size_t next_first_ = 0;  ///< among the first triangles of all fans
  std::vector<OpenFrontTube> stack_, round_;
  std::vector<std::int64_t> made_;  ///< tubes, by fan
  std::vector<std::int64_t> unresolved_;
};

}  // namespace raytrace::search
