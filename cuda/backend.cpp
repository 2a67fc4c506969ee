#include "backend.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/parallel.hpp"
#include "check.hpp"
#include "kernels.hpp"
#include "queue.hpp"

namespace raytrace::cuda {
namespace {

constexpr int threads_a_multiprocessor = 1024;  ///< about what the tracing kernels' registers allow
constexpr double brief_steps = 2e4;  ///< 40 ms of a thread, at 2 us a step: a display does not stutter
constexpr int rays_a_round = 1024;   ///< about what one shot's search has in flight
constexpr int threads_a_tube = 8;    ///< a tube of a wavefront has some twenty cells
/// A level of a 2-D lattice has only some tens of tiles, so it takes this many sources a worker to fill a
/// GPU.
constexpr int sources_a_sweep = 256;

class CudaBackend final : public kernels::Backend {
 public:
  explicit CudaBackend(int index) : name_(find_gpus().gpus.at(index).name) {
    device_.index = index;
    check(cudaSetDevice(index), "being selected");
    cudaFuncAttributes attributes = {};
    check(cudaFuncGetAttributes(&attributes, some_kernel()), "starting");
    std::size_t total = 0;
    check(cudaMemGetInfo(&free_bytes_, &total), "starting");

    device_.resident_threads = threads_a_multiprocessor * attribute(cudaDevAttrMultiProcessorCount);
    device_.steps_a_launch = attribute(cudaDevAttrKernelExecTimeout) != 0 ? brief_steps : 4 * brief_steps;
    device_.double_cost = std::max(2, attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio));
    device_.has_pools = attribute(cudaDevAttrMemoryPoolsSupported) != 0;
    if (device_.has_pools) keep_released_memory();
  }

  std::string name() const override { return "cuda"; }
  std::string detail() const override { return name_; }

  kernels::Capacity capacity() const override {
    // While one worker's rays are traced, the others copy, sort and convert theirs.
    const int workers = std::clamp(available_cores() / 2, 3, 8);
    const int shots = std::max(1, device_.resident_threads / rays_a_round);
    // Arrivals cost the host much, and one shot has five times those of another. So they take more workers,
    // and batches so small that all end together.
    const int aiming_workers = std::clamp(available_cores(), workers, 2 * workers);
    return {.workers = workers,
            .rays_at_once = device_.resident_threads,
            .steps_a_batch = brief_steps * device_.resident_threads,
            .shots_a_search = shots,
            .threads_a_tube = threads_a_tube,
            .sources_a_sweep = sources_a_sweep,
            .device_bytes = free_bytes_ / 2 / workers,
            .aiming_workers = aiming_workers,
            .shots_aimed_together = std::max(1, 2 * shots / aiming_workers)};
  }

  std::unique_ptr<kernels::Queue> open_queue(const StopRequest& stop) override {
    return cuda::open_queue(device_, clock_, stop);
  }
  double trace_seconds() const override { return clock_.seconds(); }

 private:
  int attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, device_.index), "describing itself");
    return value;
  }

  /// Every batch allocates much the same, and the driver takes milliseconds to map memory anew.
  void keep_released_memory() const {
    cudaMemPool_t pool = nullptr;
    check(cudaDeviceGetDefaultMemPool(&pool, device_.index), "starting");
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "starting");
  }

  std::string name_;
  Device device_;
  std::size_t free_bytes_ = 0;
  BusyClock clock_;
};

}  // namespace

Inventory find_gpus() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    return {{}, "no NVIDIA driver is installed"};
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess) return {{}, explain(error)};

  Inventory inventory;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties = {};
    if (const cudaError_t error = cudaGetDeviceProperties(&properties, index); error != cudaSuccess)
      return {{}, explain(error)};
    inventory.gpus.push_back(
        {properties.name, properties.totalGlobalMem, properties.major, properties.minor});
  }
  if (count == 0) inventory.why_none = explain(cudaErrorNoDevice);
  return inventory;
}

std::unique_ptr<kernels::Backend> open_backend(int device) { return std::make_unique<CudaBackend>(device); }

}  // namespace raytrace::cuda
