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
};

template <class T>
void filter_bundle(T* values, const Lines& lines, std::int64_t first_line, std::span<Bundle> buffer,
                   const LineFilter& filter) {
  // The last bundle is made up with copies of the last line.
  std::array<T*, bundle_width> starts;
  for (int k = 0; k < bundle_width; ++k) {
    starts[k] = values + lines.first + std::min(first_line + k, lines.count - 1) * lines.across;
  }
  const std::int64_t along = lines.along;
  const std::span<Bundle> line = buffer.first(lines.length);
  for (std::int64_t i = 0; i < lines.length; ++i) {
    for (int k = 0; k < bundle_width; ++k) line[i][k] = starts[k][i * along];
  }
  filter(line, buffer.last(lines.length));
  for (std::int64_t i = 0; i < lines.length; ++i) {
    for (int k = 0; k < bundle_width; ++k) starts[k][i * along] = static_cast<T>(line[i][k]);
  }
}

void filter_lines(Grid& grid, const Lines& lines, const LineFilter& filter) {
  const std::int64_t bundles = (lines.count + bundle_width - 1) / bundle_width;
  const std::int64_t grain = 1 + 100'000 / (lines.length * bundle_width);
  parallel_for(bundles, grain, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Bundle> buffer(2 * lines.length);
    for (std::int64_t bundle = begin; bundle < end; ++bundle) {
      std::visit([&](auto& all) { filter_bundle(all.data(), lines, bundle * bundle_width, buffer, filter); },
                 grid.values);
    }
  });
}

}  // namespace

void filter_along_z(Grid& grid, const LineFilter& filter) {
  filter_lines(grid, {grid.index(0, -1), grid.x.count, grid.stride(), grid.z.count + 2, 1}, filter);
}

void filter_along_x(Grid& grid, const LineFilter& filter) {
  filter_lines(grid, {0, grid.stride(), 1, grid.x.count + 2, grid.stride()}, filter);
}

}  // namespace raytrace::model
