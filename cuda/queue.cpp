#include "queue.hpp"

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

#include "base/stop.hpp"
#include "check.hpp"
#include "kernels.hpp"
#include "kernels/engines.hpp"

namespace raytrace::cuda {
namespace {

TraceKernel kernel_for(const kernels::Tracing& tracing) {
  constexpr auto engines = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{&trace_kernel<Index>...};
  }
  (std::make_index_sequence<std::variant_size_v<kernels::AnyEngine>>());
  return engines[tracing.engine.index()](tracing);
}

class CudaQueue final : public kernels::Queue {
 public:
  CudaQueue(const Device& device, BusyClock& clock, const StopRequest& stop)
      : device_(device), clock_(clock), stop_(stop) {
    check(cudaSetDevice(device.index), "being selected");
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "opening a stream");
  }
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;
  ~CudaQueue() override { cudaStreamDestroy(stream_); }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(device_.has_pools ? cudaMallocAsync(&memory, bytes, stream_) : cudaMalloc(&memory, bytes),
          "allocating memory");
    return memory;
  }

  // A failure here is the context's, which the next checked call reports.
  void release(void* memory) noexcept override {
    device_.has_pools ? cudaFreeAsync(memory, stream_) : cudaFree(memory);
  }

  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, byte, bytes, stream_), "clearing memory");
  }

  // Pageable memory crosses the bus several times faster than a disk takes it, so nothing is pinned.
  void upload(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_), "receiving data");
    wait("receiving data");
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_), "returning results");
    wait("returning results");
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_), "copying data");
  }

  void finish() override { wait("placing a model"); }

  std::int64_t trace(const kernels::Tracing& tracing, int count) override {
    const TraceKernel kernel = kernel_for(tracing);
    load(kernel.function);
    const double cost = (kernel.in_double ? device_.double_cost : 1) * kernel.step_cost;
    const double allowed = std::floor(device_.steps_a_launch / cost);
    const bool in_parts = tracing.most_steps + 2 > allowed;  // a step to find the stop, and one for rounding
    const int rays = static_cast<int>(
        std::min<double>(count, device_.resident_threads * std::max(1.0, allowed / tracing.most_steps)));

    const Scratch totals = scratch(sizeof(Slice::Totals));
    const Scratch saved = in_parts ? scratch(kernel.saved_bytes * rays) : nullptr;
    Slice slice = {.saved = saved.get(), .totals = static_cast<Slice::Totals*>(totals.get())};
    if (in_parts) slice.steps = static_cast<float>(allowed);

    std::int64_t steps = 0;
    for (slice.first = 0; slice.first < count; slice.first += slice.count) {
      slice.count = std::min(rays, count - slice.first);
      slice.resumes = false;
      do {
        const Slice::Totals done = trace_slice(kernel, slice);
        steps += static_cast<std::int64_t>(done.steps);
        slice.resumes = done.waiting > 0;
      } while (slice.resumes);
    }
    return steps;
  }

  void run(const kernels::Pass& pass, int count) override {
    if (count == 0) return;
    stop_.throw_if_made();
    const PassKernel kernel = pass_kernel(pass);
    const void* arguments[] = {kernel.pass, &count};
    launch(kernel.function, count, arguments);
  }

  void sweep(const kernels::Sweep& sweep) override {
    const SweepKernel kernel = sweep_kernel(sweep);
    load(kernel.function);
    const std::lock_guard busy(clock_);
    for (int level = 0; level < kernel.levels; ++level) {
      stop_.throw_if_made();
      const void* arguments[] = {kernel.sweep, &level, &kernel.count};
      launch(kernel.function, kernel.count, arguments);
    }
    wait("sweeping a lattice");
  }

 private:
  using Scratch = std::unique_ptr<void, std::function<void(void*)>>;

  Scratch scratch(std::size_t bytes) {
    return {allocate(bytes), [this](void* memory) { release(memory); }};
  }

  void wait(const char* doing) { check(cudaStreamSynchronize(stream_), doing); }

  /// The driver loads a kernel when it is first named, which is not time spent tracing.
  void load(const void* function) {
    if (!loaded_.insert(function).second) return;
    cudaFuncAttributes attributes = {};
    check(cudaFuncGetAttributes(&attributes, function), "loading a kernel");
  }

  void launch(const void* function, int count, const void** arguments) {
    const dim3 grid((count - 1) / threads_a_block + 1);
    check(cudaLaunchKernel(function, grid, dim3(threads_a_block), const_cast<void**>(arguments), 0, stream_),
          "starting a kernel");
  }

  Slice::Totals trace_slice(const TraceKernel& kernel, const Slice& slice) {
    stop_.throw_if_made();
    fill(slice.totals, 0, sizeof(Slice::Totals));
    wait("preparing rays");
    {
      const std::lock_guard busy(clock_);
      const void* arguments[] = {kernel.tracer, kernel.job, &slice};
      launch(kernel.function, slice.count, arguments);
      wait("tracing rays");
    }
    Slice::Totals totals = {};
    download(&totals, slice.totals, sizeof totals);
    return totals;
  }

  Device device_;
  BusyClock& clock_;
  const StopRequest& stop_;
  cudaStream_t stream_ = nullptr;
  std::set<const void*> loaded_;
};

}  // namespace

std::unique_ptr<kernels::Queue> open_queue(const Device& device, BusyClock& clock, const StopRequest& stop) {
  return std::make_unique<CudaQueue>(device, clock, stop);
}

}  // namespace raytrace::cuda
