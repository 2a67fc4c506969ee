#pragma once

#include <functional>
#include <vector>

#include "kernels/fan/aim.hpp"
#include "kernels/fan/seek_receivers.hpp"
#include "search/fan/fan_search.hpp"

namespace raytrace::search {

/// A ray that joins a shot to a receiver.
struct TwoPointRay {
  const kernels::Fan& fan;
  const kernels::TrialRay& ray;
  const survey::Station& receiver;
};

/// Finds every ray from a batch's shots to their receivers: candidates from the tubes of a FanSearch, each
/// aimed at its receiver, less those that miss or repeat another.
class TwoPointSearch {
 public:
  TwoPointSearch(const run::Batch& batch, const FanSettings& settings);

  void seek(const FinalTubes& tubes);

  /// Once every tube has been seen: aims the candidates, and calls `take` with each ray.
  void finish(const FanSearch& search, const std::function<void(const TwoPointRay&)>& take);

  /// Of a shot of the batch, by rising index.
  const std::vector<survey::Station>& receivers_of(int shot) const { return stations_[shot]; }
  std::int64_t steps() const { return steps_; }
  /// Receivers that a tube held, but that no ray of it could be brought onto.
  std::int64_t missed() const { return missed_; }

 private:
  std::vector<kernels::Aim> aim_candidates(const FanSearch& search);
  bool accepts(const kernels::Fan& fan, const kernels::Candidate& candidate, const kernels::Aim& aim);

  const run::Batch& batch_;
  const FanSettings& settings_;
  std::vector<std::vector<survey::Station>> stations_;  ///< by shot
  run::Buffer<kernels::Receiver> receivers_;
  run::Buffer<double> positions_;
  run::Buffer<kernels::Spread> spreads_;
  run::Buffer<kernels::Candidate> found_;
  std::vector<kernels::Candidate> candidates_;
  std::int64_t steps_ = 0;
  std::int64_t missed_ = 0;
};

}  // namespace raytrace::search
