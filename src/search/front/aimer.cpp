#include "search/front/aimer.hpp"

#include "run/buffer.hpp"
#include "run/scene.hpp"

namespace raytrace::search {

std::vector<kernels::Aim3d> Aimer::aim(std::vector<kernels::Target3d>& targets, bool attenuated) {
  if (targets.empty()) return {};
  const run::Buffer placed(batch_.queue, targets);
  const auto aims = run::zeros<kernels::Aim3d>(batch_.queue, placed.size());
  const run::Buffer<int> unsettled(batch_.queue, 1);
  kernels::ShootingJob3d job = {
      fans_, placed.data(), aims.data(), settings_.overrun, unsettled.data(), settings_.anisotropic};
  const auto shoot = [&] {
    unsettled.fill_bytes(0);
    steps_ += batch_.queue.trace(batch_.run.scene.tracing(job, settings_.stop_time + settings_.overrun),
                                 static_cast<int>(placed.size()));
    return unsettled.read()[0];
  };
  while (shoot() > 0) {
  }
  job.attenuating = batch_.run.scene.earth3d().layers;
  if (attenuated) shoot();
  placed.read(0, targets);
  return aims.read();
}

}  // namespace raytrace::search
