#include "tracing_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cpu/backend.hpp"
#include "ranks.hpp"

namespace raytrace::app {
namespace {

/// The one that RAYTRACE_SIMD names; empty if it is not set. Throws InputError if this CPU lacks it.
std::string wanted_instruction_set() {
  const std::vector<std::string> sets = cpu::instruction_sets();
  const char* wanted = std::getenv("RAYTRACE_SIMD");
  if (wanted == nullptr || *wanted == 0) return {};
  if (std::count(sets.begin(), sets.end(), wanted) > 0) return wanted;
  throw InputError(fmt::format(
      "RAYTRACE_SIMD is '{}', which this CPU does not offer; `raytrace devices` lists those it does",
      wanted));
}

}  // namespace

session::Options tracing_options(const std::string& backend, std::optional<int> device,
                                 const std::string& memory, int threads) {
  session::Options options = {.backend = {session::parse_backend(backend), device, local_rank().value_or(0),
                                          wanted_instruction_set()},
                              .memory = session::parse_memory(memory)};
  session::check(options.backend, threads);
  return options;
}

}  // namespace raytrace::app
