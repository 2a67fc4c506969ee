// The code for single rays of one engine, for one instruction set. All here is inlined or local, as in
// engine.cpp.

#include "cpu/single_ray.hpp"

#include <variant>

#include "cpu/engine.hpp"

namespace raytrace::cpu {

template <>
RT_OUTLINE const void* single_rays_on_engine<Instructions::RAYTRACE_INSTRUCTIONS, RAYTRACE_ENGINE>(
    const kernels::Tracing& tracing) {
  const auto& engine = *std::get_if<RAYTRACE_ENGINE>(&tracing.engine);
  using Tracer = decltype(engine.tracer);
  return std::visit(
      []<class Job>(const Job& /*job*/) -> const void* { return &single_ray_code<Tracer, Job>; }, engine.job);
}

}  // namespace raytrace::cpu
