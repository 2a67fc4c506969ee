#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/grids/stored_grid.hpp"
#include "formats/segy/bins.hpp"

/// Volumes of traces. Each function gives the axes across the traces, to which the caller adds the samples'.
namespace raytrace::formats {

/// Traces that have no line numbers, in the survey's `shape`. Unless `axes` says otherwise they follow each
/// other along x, as those of an inline do.
StoredGrid shape_traces(const GridRequest& request, std::int64_t traces, std::string description);

/// x runs toward greater crossline numbers and y toward greater inline numbers, in the unit of the
/// coordinates.
StoredGrid open_segy_volume(const std::shared_ptr<const BinaryFile>& file, const SegyLayout& segy,
                            std::vector<Bin> bins, const GridRequest& request);

}  // namespace raytrace::formats
