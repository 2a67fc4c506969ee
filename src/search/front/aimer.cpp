#include "search/front/aimer.hpp"

#include "run/buffer.hpp"
#include "run/scene.hpp"

namespace raytrace::search {

std::vector<kernels::Aim3d> Aimer::aim(std::vector<kernels::Target3d>& targets, bool attenuated) {
  if (targets.empty()) return {};
  const run::Buffer placed(batch_.queue, targets);
  const auto aims = run::zeros<kernels::Aim3d>(batch_.queue, placed.size());
  const run::Buffer<int> unsettled(batch_.queue, 1);
  kernels::ShootingJob3d job = {fans_, placed.data(), aims.data(), settings_.overrun, unsettled.data()};
  const auto shoot = [&] {
    unsettled.fill_bytes(0);
    if (getenv("AIM")) {
      auto A = aims.read();
      auto T = placed.read();
      for (size_t i = 0; i < A.size(); ++i)
        if (!A[i].settled)
          fprintf(
              stderr,
              "AIM %zu h%x next %.9f %.9f t%.5f | best miss %.4g turn %.3g sb %d reached %d t %.5f L %.3g\n",
              i, T[i].history, physics::angle_of(T[i].take_off), physics::azimuth_of(T[i].take_off),
              T[i].time, A[i].best.miss, norm(A[i].best.turn), A[i].setbacks, A[i].reached, A[i].best.time,
              sqrt(fabs(A[i].best.tube_area)));
    }  // DBG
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
