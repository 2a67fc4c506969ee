#pragma once

#include <cstdint>
#include <vector>

#include "formats/grids/stored_grid.hpp"
#include "formats/segy/bins.hpp"

namespace raytrace::formats {

struct SegyLine {
  std::vector<std::int64_t> traces;  ///< in order along the line
  StoredAxis axis;                   ///< distance from the first, in the unit of the coordinates
};

/// Every trace of a 2-D file, or the survey's `inline` or `crossline` of a volume.
SegyLine select_line(const BinaryFile& file, const SegyLayout& segy, std::vector<Bin> bins,
                     const GridRequest& request);

}  // namespace raytrace::formats
