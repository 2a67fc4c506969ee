#include "trace_rays.cuh"

namespace raytrace::cuda {

TraceKernel simple_kernel(const kernels::Tracing& tracing) { return kernel_among<false>(tracing); }

}  // namespace raytrace::cuda
