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
  const run::Buffer<int> unsettled(batch.queue, 1);
  kernels::ShootingJob<Trials> job = {trials, placed.data(), aims.data(), settings.overrun, unsettled.data()};
  const auto shoot = [&] {
    unsettled.fill_bytes(0);
    steps += batch.queue.trace(batch.run.scene.tracing(job, settings.stop_time + settings.overrun),
                               static_cast<int>(placed.size()));
    return unsettled.read()[0];
  };
  while (shoot() > 0) {
  }
  job.attenuating = attenuating;
  if (attenuating != nullptr) shoot();
  placed.read(0, targets);
  return aims;
}

}  // namespace raytrace::search
