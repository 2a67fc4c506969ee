#include "formats/grid_format.hpp"

namespace raytrace::formats {

const GridFormat& choose_format(const GridRequest&) {
  static constexpr GridFormat raw{"raw", open_raw, true};
  return raw;
}

}  // namespace raytrace::formats
