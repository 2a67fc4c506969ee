#include "devices.hpp"

#include <fmt/core.h>

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cpu/backend.hpp"
#include "cuda/backend.hpp"
#include "result/attributes.hpp"
#include "spelling.hpp"

namespace raytrace::app {

void print_devices() {
  const cuda::Inventory inventory = cuda::find_gpus();
  for (std::size_t i = 0; i < inventory.gpus.size(); ++i) {
    const cuda::Gpu& gpu = inventory.gpus[i];
    fmt::print("cuda {}: {}, {}, compute capability {}.{}\n", i, gpu.name,
               size_text(static_cast<std::int64_t>(gpu.bytes)), gpu.major, gpu.minor);
  }
  if (inventory.gpus.empty()) fmt::print("no GPU: {}\n", inventory.why_none.spelt(spell_as_flag));
  fmt::print("cpu: {}; instruction sets: {}\n", text::counted(available_cores(), "core"),
             text::joined(cpu::instruction_sets(), " "));
}

}  // namespace raytrace::app
