#pragma once

#include <string_view>

namespace raytrace {

/// The program's version, as in the top CMakeLists.txt.
std::string_view version();

}  // namespace raytrace
