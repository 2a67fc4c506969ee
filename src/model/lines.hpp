#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "model/grid.hpp"

/// Runs a 1-D filter along every line of a grid, in place, several lines at a time and on all cores.
namespace raytrace::model {

inline constexpr int bundle_width = 8;
/// The values of neighbouring lines at one place along them. Loops over it become vector instructions.
using Bundle = std::array<double, bundle_width>;

/// `line` holds the nodes with the border at either end; `scratch` is as long.
using LineFilter = std::function<void(std::span<Bundle> line, std::span<Bundle> scratch)>;

/// Filters each column.
void filter_along_z(Grid& grid, const LineFilter& filter);
/// Filters each row, those of the border included.
void filter_along_x(Grid& grid, const LineFilter& filter);

/// Columns enough to be worth a thread.
inline std::int64_t columns_per_thread(const Grid& grid) { return 1 + 100'000 / grid.stride(); }

}  // namespace raytrace::model
