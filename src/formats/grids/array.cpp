#include "formats/grids/stored_grid.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

StoredAxis array_axis(const GridRequest& request, std::int64_t count, bool is_depth) {
  StoredAxis axis = {.count = count, .coordinates = is_depth ? request.coordinates_z : request.coordinates_x};
  axis.resolution = (is_depth ? request.resolution_z : request.resolution_x).value_or(0);
  axis.set_unit(is_depth ? request.coordinate_units_z : request.coordinate_units_x);
  if (axis.coordinates.empty()) axis.doubt = "no `coordinates` are given";
  // Without `axes` the array is refused for that.
  if (!request.depth_fastest || axis.coordinates.empty() || std::ssize(axis.coordinates) == count)
    return axis;
  refuse("coordinates", request.file,
         "has {} nodes along {}, and {} coordinates; give one a node, or check `axes`", count,
         is_depth ? "z" : "x", axis.coordinates.size());
}

}  // namespace

StoredGrid open_array(const GridRequest& request) {
  const Array& array = *request.array;
  if (array.shape.size() != 2)
    refuse("values", request.file, "is {}-D; give a 2-D section", array.shape.size());
  const bool depth_fastest = request.depth_fastest.value_or(true);
  StoredGrid grid = {.description = array.float64 ? "float64" : "float32",
                     .slow = array_axis(request, array.shape[0], !depth_fastest),
                     .fast = array_axis(request, array.shape[1], depth_fastest),
                     .float64 = array.float64};
  const auto read = [&array](const Tile& tile, std::span<double> values) {
    auto value = values.begin();
    for (std::int64_t row = tile.row; row < tile.row + tile.rows; ++row) {
      for (std::int64_t column = tile.column; column < tile.column + tile.columns; ++column)
        *value++ = array.at_byte(row * array.strides[0] + column * array.strides[1]);
    }
  };
  grid.stream = [read, whole = Tile{.rows = array.shape[0], .columns = array.shape[1]}](
                    const TileSink& sink) { stream_tiles(whole, {.rows = 1, .columns = 1}, read, sink); };
  return grid;
}

}  // namespace raytrace::formats
