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
/// Filters each row, those of the border included.
void filter_along_x(Grid& grid, const LineFilter& filter, const Context& context);

/// Starting a thread takes about as long as filtering so many values.
inline constexpr std::int64_t values_per_thread = 100'000;

/// Columns enough to be worth a thread.
inline std::int64_t columns_per_thread(const Grid& grid) { return 1 + values_per_thread / grid.stride(); }

}  // namespace raytrace::model
