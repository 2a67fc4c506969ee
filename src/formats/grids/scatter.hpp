#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/grids/placement.hpp"

namespace raytrace::formats {

/// Where the stored array's values go among the grid's, transposed and with axes turned round as needed.
struct Scatter {
  std::int64_t first = 0;
  Sides steps{};
  int depth = 2;  ///< the stored index along which the grid's values follow each other

  /// `order` is that of the stored indices; the placements are in the grid's.
  Scatter(const model::Grid& grid, std::string_view order, const std::vector<Placement>& placements)
      : first(grid.index(0, 0, 0)) {
    for (const Placement& placed : placements) {
      const auto index = static_cast<int>(3 - order.size() + order.find(placed.direction));
      const bool last = &placed == &placements.back();
      const std::int64_t stride = last ? 1 : placed.direction == 'x' ? grid.x_stride() : grid.stride();
      steps[index] = placed.reversed ? -stride : stride;
      if (placed.reversed) first += (placed.stored_count - 1) * stride;
      if (last) depth = index;
    }
  }

  template <class T>
  void store(const Tile& tile, std::span<const double> values, std::vector<T>& nodes) const {
    const Sides source_steps = {tile.count[1] * tile.count[2], tile.count[2], 1};
    const int outer = depth == 0 ? 1 : 0;
    const int inner = depth == 2 ? 1 : 2;
    T* const corner =
        &nodes[first + tile.start[0] * steps[0] + tile.start[1] * steps[1] + tile.start[2] * steps[2]];
    for (std::int64_t i = 0; i < tile.count[outer]; ++i) {
      for (std::int64_t j = 0; j < tile.count[inner]; ++j) {
        const double* source = &values[i * source_steps[outer] + j * source_steps[inner]];
        T* target = corner + i * steps[outer] + j * steps[inner];
        for (std::int64_t k = 0; k < tile.count[depth]; ++k)
          target[k * steps[depth]] = static_cast<T>(source[k * source_steps[depth]]);
      }
    }
  }
};

}  // namespace raytrace::formats
