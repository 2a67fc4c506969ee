#pragma once

namespace raytrace::app {

/// Parses the command line and runs its command. Returns the exit status, or throws (base/error.hpp).
int run_command_line(int argc, char** argv);

}  // namespace raytrace::app
