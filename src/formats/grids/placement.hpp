#pragma once

#include <string_view>
#include <vector>

#include "formats/grids/stored_grid.hpp"
#include "model/grid.hpp"

namespace raytrace::formats {

enum class Direction { x, z };

/// Where the nodes along one index of a stored array lie in the survey.
struct Placement {
  model::Axis axis;  ///< rising and even
  std::int64_t stored_count = 0;
  bool reversed = false;
  std::vector<double> uneven;  ///< the stored nodes' rising distances from the origin; empty if even
  std::string_view spacing_source, origin_source;  ///< "file", "survey" or "default"
};

/// Joins what the file and the survey say. Asks for `spacing` where neither gives a believable one.
Placement place(const StoredAxis& stored, Direction direction, const GridRequest& request);

/// Spreads the stored nodes, which fill the grid's first rows and columns, linearly over its even axes.
void resample(model::Grid& grid, const Placement& x, const Placement& z);

}  // namespace raytrace::formats
