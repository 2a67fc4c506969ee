#include "model/map_frame.hpp"

#include <cmath>

#include "model/fields.hpp"
#include "model/nodes.hpp"
#include "model/spline.hpp"

namespace raytrace::model {

Grid depths_from_map(Grid on_map, const ToMap& to_map, const Area& area, const Range& usable, double slack,
                     const Context& context) {
  const double spacing =
      std::min(on_map.x.spacing, on_map.z.spacing) / std::sqrt(std::abs(determinant_of(to_map)));
  const auto axis_over = [&](const Range& side) -> Axis {
    // Any more than the limit is refused by the grid.
    const double cells = std::clamp(std::ceil(side.length() / spacing), 1.0, double{Grid::max_nodes_along});
    return {static_cast<std::int64_t>(cells) + 1, side.low, side.length() / cells};
  };
  Grid depths(axis_over(area.x), axis_over(area.y), true);
  Grid filled = on_map;
  replace_unusable(filled, usable);
  fit_spline(filled, Interpolation::spline, context);
  const Field spline = spline_field(std::move(filled));
  const Area known = {{on_map.x.origin, on_map.x.last()}, {on_map.z.origin, on_map.z.last()}};
  for (std::int64_t i = 0; i < depths.x.count; ++i) {
    context.stop.throw_if_made();
    for (std::int64_t j = 0; j < depths.z.count; ++j) {
      const double x = depths.x.at(i), y = depths.z.at(j);
      const double east = to_map[0] * x + to_map[1] * y + to_map[2],
                   north = to_map[3] * x + to_map[4] * y + to_map[5];
      const std::int64_t column = nodes_covering(on_map.x, {east, east}).first,
                         row = nodes_covering(on_map.z, {north, north}).first;
      bool is_known = known.holds(east, north, slack);
      for (int corner = 0; corner < 4; ++corner) {
        const double depth = on_map.at(column + corner / 2, row + corner % 2);
        is_known = is_known && usable.holds(depth);
      }
      depths.set(i, j, is_known ? value_at(spline, east, north) : not_a_number<double>);
    }
  }
  return depths;
}

}  // namespace raytrace::model
