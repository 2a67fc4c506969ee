#pragma once

#include <vector>

#include "kernels/fan/seek_receivers.hpp"
#include "search/fan/acceptance.hpp"
#include "search/fan/fan_search.hpp"

namespace raytrace::search {

/// The survey's receivers from `first` up to `end`.
struct ReceiverRange {
  std::int64_t first, end;
};

/// Finds every ray from some shots to their receivers: candidates from the tubes of a FanSearch, each aimed
/// at its receiver, less those that miss or repeat another. Shots are numbered within the range.
class TwoPointSearch {
 public:
  /// About what a ray takes on the host, as a candidate, as a TwoPointRay in a growing list, and as an
  /// arrival.
  static constexpr double bytes_a_ray = 700;

  /// Candidates are aimed whenever they fill their share of `bytes`.
  TwoPointSearch(const run::Batch& batch, const FanSettings& settings, const FanRange& range,
                 const ReceiverRange& wanted, const FanSearch& fans, double bytes);

  /// Throws OutOfMemory if the rays found do not fit, unless there is only one shot and phase.
  void seek(const FinalTubes& tubes);
  /// Once every tube has been seen.
  std::vector<TwoPointRay> finish();

  /// By rising index.
  const std::vector<survey::Station>& receivers_of(int shot) const { return stations_[shot]; }
  std::int64_t steps() const { return steps_; }
  /// Candidates that were Outcome::lost.
  std::int64_t lost() const { return lost_; }
  /// After `finish`: the shots and receivers that may lack an arrival, in any order and perhaps repeated.
  const std::vector<std::pair<int, int>>& doubtful_pairs() const { return doubtful_; }

 private:
  void take_candidates(const kernels::Fan* fans, const kernels::Tube* tubes, int count);
  void aim_candidates();
  void take_outcome(const kernels::Candidate& candidate, const kernels::Aim& aim);

  const run::Batch& batch_;
  const FanSettings& settings_;
  const FanSearch& fans_;
  const bool can_be_halved_;
  const double bytes_;
  const std::int64_t most_candidates_;
  std::vector<std::vector<survey::Station>> stations_;  ///< by shot
  run::Buffer<kernels::Receiver> receivers_;
  run::Buffer<unsigned> marks_;  ///< of kernels::DoubtReceivers, once there is an unresolved tube
  run::Buffer<double> positions_;
  run::Buffer<kernels::Spread> spreads_;
  run::Buffer<kernels::Candidate> found_;
  std::vector<kernels::Candidate> candidates_;
  std::vector<TwoPointRay> rays_;
  std::vector<std::pair<int, int>> doubtful_;
  std::int64_t steps_ = 0;
  std::int64_t lost_ = 0;
};

}  // namespace raytrace::search
