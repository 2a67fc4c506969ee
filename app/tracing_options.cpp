#include "tracing_options.hpp"

#include "devices.hpp"
#include "ranks.hpp"

namespace raytrace::app {

session::Options tracing_options(const std::string& backend, std::optional<int> device,
                                 const std::string& memory, int threads) {
  session::Options options = {.backend = {session::parse_backend(backend), device, local_rank().value_or(0),
                                          wanted_instruction_set()},
                              .memory = session::parse_memory(memory)};
  session::check(options.backend, threads);
  return options;
}

}  // namespace raytrace::app
