#include <variant>

#include "kernels.hpp"
#include "kernels/passes.hpp"

namespace raytrace::cuda {
namespace {

template <class Kernel>
__global__ void run_pass(const __grid_constant__ Kernel kernel, int count) {
  const auto index = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (index < count) kernel(index);
}

}  // namespace

PassKernel pass_kernel(const kernels::Pass& pass) {
  const auto find = []<class Kernel>(const Kernel& kernel) {
    return PassKernel{reinterpret_cast<const void*>(&run_pass<Kernel>), &kernel};
  };
  return std::visit(find, pass.kernel);
}

const void* some_kernel() { return reinterpret_cast<const void*>(&run_pass<kernels::FinishTable>); }

}  // namespace raytrace::cuda
