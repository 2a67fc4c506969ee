#pragma once

#include <string>
#include <vector>

namespace raytrace::app {

/// `raytrace plot`: hands `arguments`, all that follows the command's name, to the Python plotter.
/// Returns the exit status, unless the plotter has replaced this process.
int plot(const std::vector<std::string>& arguments);

}  // namespace raytrace::app
