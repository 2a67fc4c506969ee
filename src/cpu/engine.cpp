// One engine for one instruction set. An inline function that two such objects both emitted could be linked
// from the wrong one, and die on a CPU without its instructions. So all here is inlined or local; a test
// checks the symbols.

#include "cpu/engine.hpp"

#include <variant>

#include "cpu/packet_loop.hpp"

namespace raytrace::cpu {

template <>
RT_OUTLINE std::int64_t trace_on_engine<Instructions::RAYTRACE_INSTRUCTIONS, RAYTRACE_ENGINE>(
    const kernels::Tracing& tracing, int count, const StopRequest& stop) {
  const auto& engine = *std::get_if<RAYTRACE_ENGINE>(&tracing.engine);
  const void* single =
      single_rays_on_engine<for_single_rays(Instructions::RAYTRACE_INSTRUCTIONS), RAYTRACE_ENGINE>(tracing);
  const auto trace = [&]<class Job>(const Job& job) {
    using Code = SingleRayCode<decltype(engine.tracer), Job>;
    return trace_in_packets(engine.tracer, job, *static_cast<const Code*>(single), count, stop);
  };
  return std::visit(trace, engine.job);
}

}  // namespace raytrace::cpu
