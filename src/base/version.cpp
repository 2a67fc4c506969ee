#include "base/version.hpp"

namespace raytrace {

std::string_view version() { return RAYTRACE_VERSION; }

}  // namespace raytrace
