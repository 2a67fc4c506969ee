#pragma once

namespace raytrace::app {

/// `raytrace devices`
void print_devices();

}  // namespace raytrace::app
