#include "formats/grids/stored_grid.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

StoredAxis array_axis(const GridRequest& request, std::int64_t count, char direction) {
  const AxisRequest& given = request.along(direction);
  StoredAxis axis = {
      .count = count, .coordinates = given.coordinates, .resolution = given.resolution.value_or(0)};
  axis.set_unit(given.coordinate_units);
  if (axis.coordinates.empty()) axis.doubt = "no `coordinates` are given";
  if (axis.coordinates.empty() || std::ssize(axis.coordinates) == count) return axis;
  refuse("coordinates", request.file,
         "has {} nodes along {}, and {} coordinates; give one a node, or check `axes`", count, direction,
         axis.coordinates.size());
}

}  // namespace

StoredGrid open_array(const GridRequest& request) {
  const Array& array = *request.array;
  const std::size_t rank = array.shape.size();
  if (rank != 2 && rank != 3) {
    refuse("values", request.file, "is {}-D; give a 2-D {}", rank,
           request.is_surface() ? "array in x and y" : "section or a 3-D volume");
  }
  StoredGrid grid = {.description = array.float64 ? "float64" : "float32",
                     .axes = counted_axes(array.shape),
                     .float64 = array.float64};
  // Without fitting `axes` the array is refused for that.
  for (std::size_t i = 0; i < rank && request.axes.size() == rank; ++i)
    grid.axes[i] = array_axis(request, array.shape[i], request.axes[i]);
  // It is walked in the order of its memory.
  std::vector<std::int64_t> strides = array.strides;
  grid.fortran_order = std::abs(strides.front()) < std::abs(strides.back());
  if (grid.fortran_order) {
    std::ranges::reverse(strides);
    std::ranges::reverse(grid.axes);
  }
  const auto read = [&array, steps = as_sides(strides, 0)](const Tile& tile, std::span<double> values) {
    auto value = values.begin();
    for (std::int64_t plane = tile.start[0]; plane < tile.start[0] + tile.count[0]; ++plane) {
      for (std::int64_t row = tile.start[1]; row < tile.start[1] + tile.count[1]; ++row) {
        for (std::int64_t column = tile.start[2]; column < tile.start[2] + tile.count[2]; ++column)
          *value++ = array.at_byte(plane * steps[0] + row * steps[1] + column * steps[2]);
      }
    }
  };
  grid.stream = [read, whole = as_sides(grid.counts())](const TileSink& sink) {
    stream_tiles(whole, {1, 1, 1}, read, sink);
  };
  return grid;
}

}  // namespace raytrace::formats
