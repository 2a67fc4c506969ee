// An inline function that two of this file's objects both emitted could be linked from the wrong one, and
// die on a CPU without its instructions. So all here is inlined or local; a test checks the symbols.

#include "cpu/trace_packets.hpp"

#include <variant>

#include "cpu/packet.hpp"
#include "kernels/catalogue.hpp"

namespace raytrace::cpu {
namespace {

/// A type of this object's own, which makes all that is instantiated on it local too.
template <class Medium>
struct Own : Medium {};

template <class Medium, class Job>
RT_OUTLINE std::int64_t trace(const Medium& medium, const Job& job, double step, int count) {
  if constexpr (kernels::match<Medium, Job>) {
    return Packet<Own<Medium>, Job>({medium}, job, step, count).run();
  } else {
    __builtin_trap();
  }
}

}  // namespace

RT_OUTLINE std::int64_t RAYTRACE_TRACE_FUNCTION(const kernels::Tracing& tracing, int count) {
  return std::visit(
      [&](const auto& medium, const auto& job) { return trace(medium, job, tracing.step, count); },
      tracing.medium, tracing.job);
}

}  // namespace raytrace::cpu
