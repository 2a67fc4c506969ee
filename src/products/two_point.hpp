#pragma once

#include <vector>

#include "kernels/aim_job.hpp"
#include "products/arrival.hpp"
#include "products/fan_search.hpp"

namespace raytrace::products {

/// Finds every ray from a batch's shots to their receivers: candidates from the tubes of a FanSearch, each
/// polished to a two-point ray, less those that fail or repeat another.
class TwoPointSearch {
 public:
  explicit TwoPointSearch(const trace::Batch& batch);

  void seek(const kernels::Fan* fans, const kernels::Tube* tubes, int count);

  /// Sorted by shot, receiver, phase and time.
  std::vector<Arrival> finish(const FanSearch& search);

  std::int64_t steps() const { return steps_; }
  /// Receivers that a tube held, but that no ray of it could be brought onto.
  std::int64_t unpolished() const { return unpolished_; }

 private:
  trace::Buffer<kernels::Aim> polish(const FanSearch& search,
                                     const trace::Buffer<kernels::Candidate>& candidates);
  bool accepts(const kernels::Fan& fan, const kernels::Candidate& candidate, const kernels::Aim& aim);
  void add_arrivals_at_shots(std::vector<Arrival>& arrivals) const;

  const trace::Batch& batch_;
  const survey::Survey& survey_;

  std::vector<std::vector<survey::Station>> stations_;  ///< by shot
  trace::Buffer<kernels::Receiver> receivers_;
  trace::Buffer<double> positions_;
  trace::Buffer<kernels::Spread> spreads_;
  trace::Buffer<kernels::Candidate> found_;
  std::vector<kernels::Candidate> candidates_;
  std::int64_t steps_ = 0;
  std::int64_t unpolished_ = 0;
};

}  // namespace raytrace::products
