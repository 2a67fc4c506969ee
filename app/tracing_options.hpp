#pragma once

#include <optional>
#include <string>

#include "session/options.hpp"

namespace raytrace::app {

/// A front end's choices with those of the environment, checked. Throws InputError.
session::Options tracing_options(const std::string& backend, std::optional<int> device,
                                 const std::string& memory, int threads);

}  // namespace raytrace::app
