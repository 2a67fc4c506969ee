#pragma once

#include <memory>

#include "kernels/device/backend.hpp"
#include "session/options.hpp"

namespace raytrace::session {

/// Opens backends when they are first wanted, and keeps them, as a GPU is slow to start.
class Backends {
 public:
  /// The backend asked for or, if the choice is automatic, the one that should finish so many steps first.
  /// Logs why. What is already open does not sway the choice, since the two backends round differently.
  kernels::Backend& choose(const Context& context, const BackendChoice& choice, double steps);

 private:
  kernels::Backend& use_cpu(const Context& context, const BackendChoice& choice, const std::string& why);
  kernels::Backend& use_gpu(const Context& context, const BackendChoice& choice, const std::string& why);

  std::unique_ptr<kernels::Backend> cpu_;
  int cpu_threads_ = 0;
  std::unique_ptr<kernels::Backend> gpu_;
  int gpu_count_ = 0;
  int gpu_device_ = 0;
};

}  // namespace raytrace::session
