// The kernels of one engine: that of index RAYTRACE_ENGINE in kernels::AnyEngine.

#include <variant>

#include "kernels/engines.hpp"
#include "trace_rays.cuh"

namespace raytrace::cuda {

template <>
TraceKernel trace_kernel<RAYTRACE_ENGINE>(const kernels::Tracing& tracing) {
  const auto& engine = std::get<RAYTRACE_ENGINE>(tracing.engine);
  using Tracer = decltype(engine.tracer);
  const auto find = [&]<class Job>(const Job& job) -> TraceKernel {
    return {.function = reinterpret_cast<const void*>(&trace_rays<Tracer, Job>),
            .tracer = &engine.tracer,
            .job = &job,
            .saved_bytes = sizeof(kernels::TracedRay<Tracer, Job>),
            .step_cost = Tracer::Medium::step_cost * (Tracer::Stepper::controls_error ? 2 : 1),
            .in_double = sizeof(typename Tracer::Real) == sizeof(double)};
  };
  return std::visit(find, engine.job);
}

}  // namespace raytrace::cuda
