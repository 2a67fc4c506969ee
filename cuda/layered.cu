#include "trace_rays.cuh"

namespace raytrace::cuda {

TraceKernel layered_kernel(const kernels::Tracing& tracing) { return kernel_among<true>(tracing); }

}  // namespace raytrace::cuda
