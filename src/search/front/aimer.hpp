#pragma once

#include <utility>
#include <vector>

#include "kernels/front/aim3d.hpp"
#include "kernels/front/seek_front.hpp"
#include "run/pipeline.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {

/// A ray that joins a shot to a receiver in space.
struct TwoPointRay3d {
  int fan;
  kernels::Receiver3d receiver;
  kernels::TrialRay3d ray;
  std::uint32_t history;
  Vec<float, 3> inward;          ///< as in kernels::Target3d
  bool has_been_paired = false;  ///< its partner across a caustic has been looked for

  /// Rays are sorted by this.
  std::pair<int, int> fan_and_receiver() const { return {fan, receiver.index}; }
};

/// Shoots rays at targets, all side by side, until each is settled.
class Aimer {
 public:
  Aimer(const run::Batch& batch, const FanSettings& settings, const kernels::FrontFan* fans)
      : batch_(batch), settings_(settings), fans_(fans) {}

  /// Leaves the best trial in each target. Only if `attenuated` do the rays get their t*.
  std::vector<kernels::Aim3d> aim(std::vector<kernels::Target3d>& targets, bool attenuated);

  std::int64_t steps() const { return steps_; }

 private:
  const run::Batch& batch_;
  const FanSettings& settings_;
  const kernels::FrontFan* fans_;
  std::int64_t steps_ = 0;
};

}  // namespace raytrace::search
