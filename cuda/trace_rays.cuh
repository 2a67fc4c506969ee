#pragma once

#include "kernels.hpp"
#include "kernels/rays/traced_ray.hpp"
#include "physics/media/held_cell.hpp"

namespace raytrace::cuda {

/// Caps a kernel's registers at what its inner loop needs, which is what the medium keeps at hand, a step and
/// the job's own numbers. The boundary code wants more, but may spill.
template <class Tracer, class Job>
constexpr int registers_a_thread() {
  using T = typename Tracer::Real;
  const bool wide = sizeof(T) == sizeof(double);
  const bool holds_more_than_a_cell =
      sizeof(typename Tracer::Medium::template Local<T>) > sizeof(physics::HeldCell<T, 1, Tracer::dimension>);
  if (Tracer::dimension == 3) return wide ? 256 : 168;
  if (holds_more_than_a_cell) return wide ? 256 : 128;
  if (Job::State::dynamic) return 168;
  return wide ? 128 : std::is_empty_v<typename Job::template PerStep<T>> ? 64 : 96;
}

inline constexpr int registers_a_multiprocessor = 1 << 16;

/// One thread a ray, with its state in registers and nothing shared.
template <class Tracer, class Job>
__global__ void __launch_bounds__(threads_a_block, registers_a_multiprocessor / threads_a_block /
                                                       registers_a_thread<Tracer, Job>())
    trace_rays(const __grid_constant__ Tracer tracer, const __grid_constant__ Job job, const Slice slice) {
  using TracedRay = kernels::TracedRay<Tracer, Job>;
  const auto thread = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (thread >= slice.count) return;
  TracedRay* const saved = slice.saved == nullptr ? nullptr : static_cast<TracedRay*>(slice.saved) + thread;

  TracedRay traced;
  if (slice.resumes) {
    if (!saved->running()) return;
    traced = *saved;
  } else {
    if (saved != nullptr) saved->ray.route.status = physics::Status::max_time;
    if (!traced.start(tracer, job, slice.first + thread)) return;
  }

  traced.trace(tracer, job, traced.ray.clock.steps + slice.steps);

  if (traced.running()) {
    *saved = traced;
    atomicAdd(&slice.totals->waiting, kernels::Word{1});
  } else {
    if (saved != nullptr) saved->ray.route.status = traced.ray.route.status;
    atomicAdd(&slice.totals->steps, static_cast<kernels::Word>(traced.finish(tracer, job)));
  }
}

}  // namespace raytrace::cuda
