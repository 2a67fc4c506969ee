#pragma once

#include "run/buffer.hpp"
#include "run/pipeline.hpp"
#include "run/scene.hpp"
#include "search/fan/settings.hpp"

namespace raytrace::search {

/// Shoots rays at targets, all side by side, until each is settled. That leaves the best trial in each
/// target. Only with `attenuating` rocks do the rays get their t*.
template <class Trials>
run::Buffer<typename Trials::Outcome> shoot_at(std::vector<typename Trials::Target>& targets,
                                               const Trials& trials, const typename Trials::Rock* attenuating,
                                               const run::Batch& batch, const FanSettings& settings,
                                               std::int64_t& steps) {
  const run::Buffer placed(batch.queue, targets);
  auto aims = run::zeros<typename Trials::Outcome>(batch.queue, placed.size());
  const auto count = static_cast<int>(placed.size());
  run::Buffer<int> listed(batch.queue, count), unsettled(batch.queue, count);
  const run::Buffer<int> unsettled_count(batch.queue, 1);
  kernels::ShootingJob<Trials> job = {trials,           placed.data(),    aims.data(),
                                      settings.overrun, unsettled.data(), unsettled_count.data()};
  const auto shoot = [&](int rays) {
    steps += batch.queue.trace(batch.run.scene.tracing(job, settings.stop_time + settings.overrun), rays);
  };
  for (int left = count; left > 0; left = unsettled_count.read()[0]) {
    unsettled_count.fill_bytes(0);
    shoot(left);
    std::swap(listed, unsettled);
    job.listed = listed.data();
    job.unsettled = unsettled.data();
  }
  if (attenuating != nullptr) {
    job.listed = nullptr;
    job.attenuating = attenuating;
    shoot(count);
  }
  placed.read(0, targets);
  return aims;
}

}  // namespace raytrace::search
