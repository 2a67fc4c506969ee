#pragma once

#include <string_view>
#include <vector>

#include "formats/grids/stored_grid.hpp"
#include "model/grid.hpp"

namespace raytrace::formats {

/// Where the nodes along one index of a stored array lie in the survey.
struct Placement {
  char direction = 0;
  model::Axis axis;  ///< rising and even
  std::int64_t stored_count = 0;
  bool reversed = false;
  std::vector<double> uneven;  ///< the stored nodes' rising distances from the origin; empty if even
  std::string_view spacing_source, origin_source;  ///< "file", "survey" or "default"
};

/// Joins what the file and the survey say of the axis in one of the grid's `directions`. Asks for `spacing`
/// where neither gives a believable one.
Placement place(const StoredAxis& stored, char direction, std::string_view directions,
                const GridRequest& request);

/// Each uneven axis is refined by itself, so a volume with several can grow out of all proportion to its
/// file.
void warn_of_swelling(const std::vector<Placement>& placements, const GridRequest& request);

/// Spreads the stored nodes, which fill the grid's first places along each axis, linearly over its even axes.
/// The placements are in the grid's order.
void resample(model::Grid& grid, const std::vector<Placement>& placements);

}  // namespace raytrace::formats
