#include "search/front/ray_pool.hpp"

#include <bit>

#include "model/interfaces.hpp"
#include "run/scene.hpp"

namespace raytrace::search {

using kernels::FrontRays;

double RayPool::bytes_a_slot(const FanSettings& settings) {
  const std::size_t a_point = sizeof(kernels::FrontPoint) +
                              (settings.dynamic ? sizeof(kernels::FrontDynamics) : 0) +
                              (settings.anisotropic ? sizeof(Vec<float, 3>) : 0);
  return static_cast<double>(FrontRays::points_a_slot * a_point + sizeof(Vec<double, 3>));
}

RayPool::RayPool(const run::Batch& batch, const FanSettings& settings, const kernels::FrontFan* fans,
                 int slots)
    : batch_(batch),
      settings_(settings),
      fans_(fans),
      points_(batch.queue, std::int64_t{slots} * FrontRays::points_a_slot),
      take_offs_(batch.queue, slots),
      by_key_(std::bit_ceil(4U * slots), -1),
      slots_(slots),
      free_slots_(slots) {
  if (settings.dynamic) dynamics_ = run::Buffer<kernels::FrontDynamics>(batch.queue, points_.size());
  if (settings.anisotropic) ray_slownesses_ = run::Buffer<Vec<float, 3>>(batch.queue, points_.size());
  rays_.reserve(slots);
}

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
RayPool::Key RayPool::mixed(Key key, std::uint64_t number) {
  key = (key ^ number) + 0x9E3779B97F4A7C15U;
  key = (key ^ (key >> 30U)) * 0xBF58476D1CE4E5B9U;
  key = (key ^ (key >> 27U)) * 0x94D049BB133111EBU;
  return key ^ (key >> 31U);
}

int RayPool::from_shot(int fan, const Vec<double, 3>& take_off) {
  Key key = mixed(0, fan);
  for (int axis = 0; axis < 3; ++axis) key = mixed(key, std::bit_cast<std::uint64_t>(take_off[axis]));
  return find_or_add(key, {take_off, 0, {-1, -1}, 0, fan, kernels::fate_goes_on}, {});
}

int RayPool::between(int fan, int first_point, int second_point, double share, std::uint32_t last_leg) {
  const Ray &a = rays_[FrontRays::slot_of(first_point)], &b = rays_[FrontRays::slot_of(second_point)];
  const std::uint64_t places = first_point % FrontRays::points_a_slot * FrontRays::points_a_slot +
                               second_point % FrontRays::points_a_slot;
  const Key key =
      mixed(mixed(mixed(mixed(a.key, places), b.key), std::bit_cast<std::uint64_t>(share)), last_leg);
  return find_or_add(key,
                     {normalised(a.take_off + share * (b.take_off - a.take_off)),
                      share,
                      {first_point, second_point},
                      0,
                      fan,
                      last_leg},
                     a.inward + static_cast<float>(share) * (b.inward - a.inward));
}

int RayPool::find_or_add(Key key, kernels::FrontRay wanted, const Vec<float, 3>& inward) {
  int& slot = by_key_[key & (by_key_.size() - 1)];
  if (slot < 0 || rays_[slot].key != key) {
    if (free_slots_ == 0)
      throw OutOfMemory("the search has no room for its rays; choose another trace.ray_spacing");
    if (std::ssize(rays_) < slots_) {
      slot = static_cast<int>(rays_.size());
      rays_.emplace_back();
    } else {
      do {
        slot = free_.front();
        free_.pop_front();
        rays_[slot].is_listed = false;
      } while (rays_[slot].users > 0);
    }
    rays_[slot] = {key, wanted.take_off, inward};
    wanted.slot = slot;
    untraced_.push_back(wanted);
  }
  hold(slot);
  return slot;
}

void RayPool::hold(int slot) {
  if (rays_[slot].users++ == 0) --free_slots_;
}

void RayPool::release(int slot) {
  Ray& ray = rays_[slot];
  if (--ray.users > 0) return;
  ++free_slots_;
  if (!std::exchange(ray.is_listed, true)) free_.push_back(slot);
}

void RayPool::trace() {
  if (untraced_.empty()) return;
  const run::Buffer wanted(batch_.queue, untraced_);
  const run::Scene& scene = batch_.run.scene;
  const auto run = [&]<class State>(const State& /*kind*/) {
    using T = typename State::Number;
    const kernels::FrontJob<State> job = {
        fans_,          wanted.data(), view(), static_cast<T>(settings_.point_interval), settings_.stop_time,
        scene.earth3d()};
    const double longest = std::min(settings_.stop_time, FrontRays::points_a_slot * settings_.point_interval);
    steps_ += batch_.queue.trace(scene.tracing(job, longest), static_cast<int>(untraced_.size()));
  };
  if (settings_.dynamic) {
    run(physics::Paraxial<double>{});
  } else if (settings_.in_single) {
    run(physics::Kinematic<float, 3>{});
  } else {
    run(physics::Kinematic<double, 3>{});
  }
  untraced_.clear();
}

}  // namespace raytrace::search
