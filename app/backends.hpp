#pragma once

#include <memory>

#include "kernels/backend.hpp"
#include "run.hpp"

namespace raytrace::app {

/// The backend asked for or, under `auto`, the one that should finish so many steps first. Logs why.
std::unique_ptr<kernels::Backend> choose_backend(const BackendOptions& options, double steps);

/// `raytrace devices`
void print_devices();

}  // namespace raytrace::app
