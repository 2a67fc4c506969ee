#include "backends.hpp"

#include "base/log.hpp"
#include "base/parallel.hpp"
#include "cpu/backend.hpp"
#include "cuda/backend.hpp"
#include "io/shard.hpp"
#include "io/size_text.hpp"

namespace raytrace::app {
namespace {

constexpr double steps_a_core_second = 5e7;
constexpr double gpu_start_seconds = 0.4;

std::unique_ptr<kernels::Backend> open_cpu(int threads, const std::string& why) {
  auto backend = cpu::open_backend(threads);
  log::info("backend: cpu, {} thread{} of {}{}", threads, threads == 1 ? "" : "s", backend->detail(), why);
  return backend;
}

/// Ranks that share a machine take its GPUs in turn.
std::unique_ptr<kernels::Backend> open_gpu(const BackendOptions& options, const cuda::Inventory& inventory,
                                           const std::string& why) {
  const auto count = static_cast<int>(inventory.gpus.size());
  if (count == 0)
    throw RunError(fmt::format("no GPU can be used: {}; or use --backend cpu", inventory.why_none));
  const int device = options.device.value_or(io::local_rank().value_or(0) % count);
  if (device >= count) {
    throw InputError(
        fmt::format("--device: there is no GPU {}; `raytrace devices` lists the {} here", device, count));
  }
  auto backend = cuda::open_backend(device);
  log::info("backend: cuda, GPU {} ({}){}", device, backend->detail(), why);
  return backend;
}

}  // namespace

std::unique_ptr<kernels::Backend> choose_backend(const BackendOptions& options, double steps) {
  const int threads = options.threads > 0 ? options.threads : available_cores();
  if (options.name == "cpu") return open_cpu(threads, "");
  if (options.name == "cuda" || options.device) return open_gpu(options, cuda::find_gpus(), "");

  // Even asking for GPUs loads the driver, which takes longer than a small job.
  const double seconds = steps / (steps_a_core_second * std::min(threads, available_cores()));
  if (seconds < gpu_start_seconds)
    return open_cpu(threads, ", as the job would be done before a GPU had started");
  try {
    return open_gpu(options, cuda::find_gpus(),
                    fmt::format(", as the CPU would need about {:.2g} s", seconds));
  } catch (const RunError& error) {
    const std::string_view why = error.what();
    return open_cpu(threads, fmt::format(", as {}", why.substr(0, why.find(';'))));
  }
}

void print_devices() {
  const cuda::Inventory inventory = cuda::find_gpus();
  for (std::size_t i = 0; i < inventory.gpus.size(); ++i) {
    const cuda::Gpu& gpu = inventory.gpus[i];
    fmt::print("cuda {}: {}, {}, compute capability {}.{}\n", i, gpu.name,
               io::size_text(static_cast<std::int64_t>(gpu.bytes)), gpu.major, gpu.minor);
  }
  if (inventory.gpus.empty()) fmt::print("no GPU: {}\n", inventory.why_none);
  std::string sets;
  for (const std::string& name : cpu::instruction_sets()) sets += " " + name;
  fmt::print("cpu: {} cores; instruction sets:{}\n", available_cores(), sets);
}

}  // namespace raytrace::app
