#pragma once

#include <deque>
#include <vector>

#include "kernels/front/front_job.hpp"
#include "run/buffer.hpp"
#include "run/pipeline.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {

/// The rays that a search of fronts holds, each in a slot for as long as some tube needs it.
///
/// A ray is known by a key that says how it came about. Two tubes that ask for the same ray share it if it is
/// still there, and otherwise it is traced again to the same bits. So the pool's size decides no result.
class RayPool {
 public:
  using Key = std::uint64_t;

  struct Ray {
    Key key = 0;
    Vec<double, 3> take_off = {};
    Vec<float, 3> inward = {};  ///< as in kernels::Target3d
    int users = 0;
    bool is_listed = false;  ///< as free, which it may have ceased to be
  };

  static double bytes_a_slot(const FanSettings& settings);

  RayPool(const run::Batch& batch, const FanSettings& settings, const kernels::FrontFan* fans, int slots);

  static Key mixed(Key key, std::uint64_t number);

  /// These return a slot, for one more user. A new ray is traced by the next `trace`, until which the rays
  /// that it starts between must be held.
  int from_shot(int fan, const Vec<double, 3>& take_off);
  int between(int fan, int first_point, int second_point, double share,
              std::uint32_t last_leg = kernels::fate_goes_on);

  void hold(int slot);
  void release(int slot);
  void trace();

  Ray& operator[](int slot) { return rays_[slot]; }
  int free_slots() const { return free_slots_; }
  kernels::FrontRays view() const {
    return {points_.data(), dynamics_.data(), take_offs_.data(), ray_slownesses_.data()};
  }
  std::int64_t steps() const { return steps_; }

 private:
  int find_or_add(Key key, kernels::FrontRay wanted, const Vec<float, 3>& inward);

  const run::Batch& batch_;
  const FanSettings& settings_;
  const kernels::FrontFan* fans_;
  run::Buffer<kernels::FrontPoint> points_;
  run::Buffer<kernels::FrontDynamics> dynamics_;
  run::Buffer<Vec<double, 3>> take_offs_;
  run::Buffer<Vec<float, 3>> ray_slownesses_;
  std::vector<Ray> rays_;    ///< of the slots that have ever been used
  std::vector<int> by_key_;  ///< a cache: the latest slot for each hash of a key
  std::deque<int> free_;     ///< the longest unused first
  std::vector<kernels::FrontRay> untraced_;
  int slots_, free_slots_;
  std::int64_t steps_ = 0;
};

}  // namespace raytrace::search
