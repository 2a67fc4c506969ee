#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "kernels/device/backend.hpp"

namespace raytrace::cuda {

struct Gpu {
  std::string name;
  std::size_t bytes = 0;
  int major = 0;
  int minor = 0;
};

struct Inventory {
  std::vector<Gpu> gpus;
  Message why_none;
};

/// Starts no context, and needs no driver.
Inventory find_gpus();

/// Throws RunError.
std::unique_ptr<kernels::Backend> open_backend(int device);

}  // namespace raytrace::cuda
