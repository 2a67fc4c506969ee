#include "model/lines.hpp"

#include <algorithm>
#include <vector>

#include "base/parallel.hpp"

namespace raytrace::model {
namespace {

/// Where lines lie in a grid's array.
struct Lines {
  std::int64_t first;   ///< index of the first line's first value
  std::int64_t count;   ///< of lines
  std::int64_t across;  ///< from one line to the next
  std::int64_t length;  ///< values in a line, with the border
  std::int64_t along;   ///< from one value to the next
  /// A volume has `count` of them at each x, these many times and so far apart.
  std::int64_t sheets = 1, sheet_stride = 0;

  std::int64_t total() const { return count * sheets; }
  std::int64_t start(std::int64_t line) const {
    return first + (line / count) * sheet_stride + (line % count) * across;
  }
};

template <class T>
void filter_group(T* values, const Lines& lines, std::int64_t first_line, std::span<LineValues> buffer,
                  const LineFilter& filter) {
  // The last group is made up with copies of the last line.
  std::array<T*, lines_at_once> starts;
  for (int k = 0; k < lines_at_once; ++k) {
    starts[k] = values + lines.start(std::min(first_line + k, lines.total() - 1));
  }
  const std::int64_t along = lines.along;
  const std::span<LineValues> line = buffer.first(lines.length);
  for (std::int64_t i = 0; i < lines.length; ++i) {
    for (int k = 0; k < lines_at_once; ++k) line[i][k] = starts[k][i * along];
  }
  filter(line, buffer.last(lines.length));
  for (std::int64_t i = 0; i < lines.length; ++i) {
    for (int k = 0; k < lines_at_once; ++k) starts[k][i * along] = static_cast<T>(line[i][k]);
  }
}

void filter_lines(Grid& grid, const Lines& lines, const LineFilter& filter, const Context& context) {
  const std::int64_t groups = (lines.total() + lines_at_once - 1) / lines_at_once;
  const std::int64_t grain = 1 + values_per_thread / (lines.length * lines_at_once);
  parallel_for(context.threads, groups, grain, [&](std::int64_t begin, std::int64_t end) {
    std::vector<LineValues> buffer(2 * lines.length);
    for (std::int64_t group = begin; group < end; ++group) {
      context.stop.throw_if_made();
      std::visit([&](auto& all) { filter_group(all.data(), lines, group * lines_at_once, buffer, filter); },
                 grid.values);
    }
  });
}

}  // namespace

void filter_along_z(Grid& grid, const LineFilter& filter, const Context& context) {
  filter_lines(grid,
               {grid.index(0, 0, -1), columns_across(grid), grid.stride(), grid.z.count + 2, 1, grid.x.count,
                grid.x_stride()},
               filter, context);
}

void filter_along_y(Grid& grid, const LineFilter& filter, const Context& context) {
  if (!grid.is_volume()) return;
  filter_lines(
      grid,
      {grid.x_stride(), grid.stride(), 1, grid.y.count + 2, grid.stride(), grid.x.count, grid.x_stride()},
      filter, context);
}

void filter_along_x(Grid& grid, const LineFilter& filter, const Context& context) {
  filter_lines(grid, {0, grid.x_stride(), 1, grid.x.count + 2, grid.x_stride()}, filter, context);
}

}  // namespace raytrace::model
