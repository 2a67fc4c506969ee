#pragma once

#include <vector>

#include "formats/grids/stored_grid.hpp"
#include "formats/segy/bins.hpp"

namespace raytrace::formats {

/// Fits the traces' coordinates as a linear function of their line numbers, and so gives the grid its outline
/// and its two axes across the traces their coordinates; or else a doubt. Those axes come with `coordinates`
/// that count line numbers from the least, as the bins do.
void place_on_map(StoredGrid& grid, const BinaryFile& file, const SegyLayout& segy,
                  const std::vector<Bin>& bins, const GridRequest& request);

}  // namespace raytrace::formats
