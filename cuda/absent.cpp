// Takes the backend's place in a build without the CUDA toolkit.

#include "backend.hpp"

namespace raytrace::cuda {

Inventory find_gpus() {
  return {{}, "this build has no CUDA support; install the CUDA toolkit and build again"};
}

std::unique_ptr<kernels::Backend> open_backend(int /*device*/) { throw RunError(find_gpus().why_none); }

}  // namespace raytrace::cuda
