#pragma once

#include <string_view>

#include "formats/grids/stored_grid.hpp"

namespace raytrace::formats {

struct GridFormat {
  std::string_view name;
  StoredGrid (*open)(const GridRequest&);
  bool takes_encoding = false;  ///< `dtype` and `endian`
  bool takes_dataset = false;
  bool takes_line = false;  ///< `inline` and `crossline`
};

/// The survey's `format`, else what the content and extension show, else raw.
/// Refuses keys that the format would ignore.
const GridFormat& choose_format(const GridRequest& request);

}  // namespace raytrace::formats
