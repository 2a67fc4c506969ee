#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "formats/grids/stored_grid.hpp"
#include "formats/tables/table.hpp"

/// Text tables with a node a row.
namespace raytrace::formats {

using SharedTable = std::shared_ptr<const Table>;

struct NodeColumns {
  std::vector<std::size_t> coordinates;  ///< one for each of the grid's stored axes
  std::size_t value = 0;
  std::size_t width = 0;
};

/// Gives the grid axes of the coordinates that occur, and says whether the rows fill more than half of their
/// lattice. The columns of a matrix, and scattered points, fill far less.
bool find_lattice(StoredGrid& grid, const Table& table, const NodeColumns& columns);

/// Refuses rows that do not fill the lattice. A surface may lack a few, and have null words: those are NaN.
void stream_nodes(StoredGrid& grid, const SharedTable& table, const NodeColumns& columns,
                  const GridRequest& request);

}  // namespace raytrace::formats
