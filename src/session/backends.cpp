#include "session/backends.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cpu/backend.hpp"
#include "cuda/backend.hpp"

namespace raytrace::session {
namespace {

/// An AVX2 core's rate in a smooth grid, and the time to load the driver and start a GPU.
constexpr double steps_a_core_second = 5e7;
constexpr double gpu_start_seconds = 0.4;

int count_gpus() {
  const cuda::Inventory inventory = cuda::find_gpus();
  if (!inventory.gpus.empty()) return static_cast<int>(inventory.gpus.size());
  throw RunError("no GPU can be used: " + inventory.why_none + "; or use " + Setting{Option::backend, "cpu"});
}

}  // namespace

kernels::Backend& Backends::choose(const Context& context, const BackendChoice& choice, double steps) {
  if (choice.kind == BackendKind::cpu) return use_cpu(context, choice, "");
  if (choice.kind == BackendKind::cuda || choice.device) return use_gpu(context, choice, "");

  // Even asking for GPUs loads the driver, which takes longer than a small job.
  const double seconds = steps / (steps_a_core_second * std::min(context.threads, available_cores()));
  if (seconds < gpu_start_seconds)
    return use_cpu(context, choice, ", as the job would be done before a GPU had started");
  try {
    return use_gpu(context, choice, fmt::format(", as the CPU would need about {:.2g} s", seconds));
  } catch (const RunError& error) {
    const std::string_view fault_and_remedy = error.what();
    return use_cpu(context, choice,
                   fmt::format(", as {}", fault_and_remedy.substr(0, fault_and_remedy.find(';'))));
  }
}

kernels::Backend& Backends::use_cpu(const Context& context, const BackendChoice& choice,
                                    const std::string& why) {
  const int threads = context.threads;
  const std::string set =
      choice.instruction_set.empty() ? cpu::instruction_sets().back() : choice.instruction_set;
  if (!cpu_ || cpu_threads_ != threads || cpu_->detail() != set) cpu_ = cpu::open_backend(threads, set);
  cpu_threads_ = threads;
  context.log.info("backend: cpu, {} of {}{}", text::counted(threads, "thread"), cpu_->detail(), why);
  return *cpu_;
}

kernels::Backend& Backends::use_gpu(const Context& context, const BackendChoice& choice,
                                    const std::string& why) {
  if (gpu_count_ == 0) gpu_count_ = count_gpus();
  const int device = choice.device.value_or(choice.local_rank % gpu_count_);
  if (device < 0 || device >= gpu_count_) {
    throw InputError(Setting{Option::device} + fmt::format(": there is no GPU {}; ", device) +
                     Setting{Option::list_devices} + fmt::format(" lists the {} here", gpu_count_));
  }
  if (!gpu_ || gpu_device_ != device) gpu_ = cuda::open_backend(device);
  gpu_device_ = device;
  context.log.info("backend: cuda, GPU {} ({}){}", device, gpu_->detail(), why);
  return *gpu_;
}

}  // namespace raytrace::session
