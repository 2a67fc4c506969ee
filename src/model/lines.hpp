#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "base/context.hpp"
#include "model/grid.hpp"

/// Runs a 1-D filter along every line of a grid, in place, several lines at a time and on several threads.
namespace raytrace::model {

inline constexpr int lines_at_once = 8;
/// The values of neighbouring lines at one place along them. Loops over it become vector instructions.
using LineValues = std::array<double, lines_at_once>;

/// `line` holds the nodes with the border at either end; `scratch` is as long.
using LineFilter = std::function<void(std::span<LineValues> line, std::span<LineValues> scratch)>;

/// Filters each column.
void filter_along_z(Grid& grid, const LineFilter& filter, const Context& context);
/// Filters each row, those of the later axes' borders included. A grid that is no volume has none along y.
void filter_along_y(Grid& grid, const LineFilter& filter, const Context& context);
void filter_along_x(Grid& grid, const LineFilter& filter, const Context& context);

/// Starting a thread takes about as long as filtering so many values.
inline constexpr std::int64_t values_per_thread = 100'000;

/// Nodes along x enough to be worth a thread.
inline std::int64_t columns_per_thread(const Grid& grid) { return 1 + values_per_thread / grid.x_stride(); }

/// The columns at one x.
inline std::int64_t columns_across(const Grid& grid) { return grid.is_volume() ? grid.y.count : 1; }

}  // namespace raytrace::model
