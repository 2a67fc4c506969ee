#pragma once

#include <variant>

#include "kernels.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/track.hpp"

namespace raytrace::cuda {

/// Caps a kernel's registers at what its inner loop needs. The boundary code wants more, but may spill.
template <class Medium, class Job>
constexpr int blocks_a_multiprocessor() {
  const bool wide = sizeof(typename Medium::Real) == sizeof(double);
  if (Medium::layered) return wide ? 4 : 8;
  if (Job::State::dynamic) return 6;
  return wide ? 8 : std::is_empty_v<typename Job::template Notes<float>> ? 16 : 10;
}

/// One thread a ray, with its state in registers and nothing shared. Threads leave the inner loop at
/// different steps but wait for each other after it, so a warp goes through the boundary code together.
template <class Medium, class Job>
__global__ void __launch_bounds__(largest_block, blocks_a_multiprocessor<Medium, Job>())
    trace_rays(const __grid_constant__ Medium medium, const __grid_constant__ Job job, const Slice slice) {
  using Track = kernels::Track<Medium, Job>;
  using State = typename Job::State;
  using T = typename Medium::Real;
  const auto thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (thread >= slice.count) return;
  Track* const saved = slice.saved == nullptr ? nullptr : static_cast<Track*>(slice.saved) + thread;

  Track track;
  if (slice.resumes) {
    if (!saved->ray.route.running()) return;
    track = *saved;
  } else {
    if (saved != nullptr) saved->ray.route.status = physics::Status::max_time;
    if (!track.start(medium, job, slice.step, slice.first + thread)) return;
  }

  auto& motion = track.ray.motion;
  auto& route = track.ray.route;
  const T duration = std::is_same_v<T, float> ? slice.single_step : static_cast<T>(slice.step);
  const T pause = motion.steps + slice.steps;
  while (route.running() && motion.steps < pause) {
    auto local = medium.locate(route, motion.state.x, motion.state.z);
    const auto rate = [&](const State& at) { return at.rate(medium.sample(local, &route, at.x, at.z)); };
    for (const T limit = min(motion.last_step, pause); motion.steps < limit;) {
      physics::Step<State> step;
      physics::rk4(motion.state, duration, rate, step);
      if (!physics::is_smooth(medium, local, &route, motion, step)) break;
      job.record(step, true, track.notes, &track.slot, &route);
      physics::take_smooth_step(motion, step);
    }
    if (motion.steps < pause) track.pass_boundaries(medium, job, slice.step);
  }

  if (route.running()) {
    *saved = track;
    atomicAdd(&slice.totals->waiting, kernels::Word{1});
  } else {
    if (saved != nullptr) saved->ray.route.status = route.status;
    atomicAdd(&slice.totals->steps, static_cast<kernels::Word>(track.finish(medium, job, slice.step)));
  }
}

template <bool Layered>
TraceKernel kernel_among(const kernels::Tracing& tracing) {
  const auto find = []<class Medium, class Job>(const Medium& medium, const Job& job) -> TraceKernel {
    if constexpr (Medium::layered == Layered && kernels::match<Medium, Job>) {
      return {reinterpret_cast<const void*>(&trace_rays<Medium, Job>), sizeof(kernels::Track<Medium, Job>),
              &medium, &job, sizeof(typename Medium::Real) == sizeof(double)};
    } else {
      return {};
    }
  };
  return std::visit(find, tracing.medium, tracing.job);
}

}  // namespace raytrace::cuda
