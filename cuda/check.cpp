#include "check.hpp"

#include <fmt/core.h>

#include "base/error.hpp"

namespace raytrace::cuda {
namespace {

Message remedy(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation:
      return "free the GPU's memory (see nvidia-smi), crop the model, or use " +
             Setting{Option::backend, "cpu"};
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorSystemDriverMismatch:
      return "update the NVIDIA driver, or rebuild with the CUDA toolkit that matches it";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return "this build has no code for the GPU: rebuild on this machine, or with the release preset";
    case cudaErrorNoDevice:
      return "ask the scheduler for a GPU (--gpus=1) and check CUDA_VISIBLE_DEVICES";
    case cudaErrorDevicesUnavailable:
      return "another process has the GPU to itself: wait, or pick another with " + Setting{Option::device};
    case cudaErrorLaunchTimeout:
      return "the display's watchdog stopped it: use a GPU that drives no screen, or " +
             Setting{Option::backend, "cpu"};
    default:
      return "run it again, which goes on from any saved work, on another GPU if this one keeps "
             "failing";
  }
}

}  // namespace

Message explain(cudaError_t error) { return fmt::format("{}; ", cudaGetErrorString(error)) + remedy(error); }

void check(cudaError_t error, const char* doing) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // clears it, unless it is fatal to the context
  const Message message = fmt::format("the GPU failed while {}: ", doing) + explain(error);
  if (error == cudaErrorMemoryAllocation) throw OutOfMemory(message);
  throw RunError(message);
}

}  // namespace raytrace::cuda
