#pragma once

#include <stdexcept>

namespace raytrace {

/// A bad survey, input file or flag, or a refusal to overwrite: exit status 2.
/// The message names the place, the offending value and the remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A failure while running (disk, GPU): exit status 1.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A signal asked the program to stop: exit status 75.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("stopped by a signal") {}
};

}  // namespace raytrace
