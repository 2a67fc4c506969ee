#include "model/axis_angles.hpp"

#include <algorithm>
#include <cmath>

#include "model/lines.hpp"
#include "physics/launch.hpp"

namespace raytrace::model {
namespace {

template <class Visit>
void for_each_index_of(const Grid& grid, Visit visit) {
  for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
    for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) {
      for (std::int64_t iz = 0; iz < grid.z.count; ++iz) visit(ix, iy, iz);
    }
  }
}

}  // namespace

double unwrapped(double angle, double before, double period) {
  constexpr double within = 0.25;  // of a period: a jump that is further from a whole one may be meant
  const double periods = (angle - before) / period;
  return angle - period * std::trunc(periods + std::copysign(within, periods));
}

void unwrap(Grid& angles, double period) {
  for_each_index_of(angles, [&](std::int64_t ix, std::int64_t iy, std::int64_t iz) {
    const double before = iz > 0   ? angles.at(ix, iy, iz - 1)
                          : iy > 0 ? angles.at(ix, iy - 1, 0)
                                   : angles.at(std::max<std::int64_t>(ix - 1, 0), 0, 0);
    angles.set(ix, iy, iz, unwrapped(angles.at(ix, iy, iz), before, period));
  });
}

Range range_of(const Grid& angles) {
  Range range;
  for_each_index_of(
      angles, [&](std::int64_t ix, std::int64_t iy, std::int64_t iz) { range.take(angles.at(ix, iy, iz)); });
  return range;
}

Spot greatest_jump(const Grid& angles) {
  Spot greatest = {.value = 0};
  for_each_index_of(angles, [&](std::int64_t ix, std::int64_t iy, std::int64_t iz) {
    const auto back = [](std::int64_t index) { return std::max<std::int64_t>(index - 1, 0); };
    for (const double before :
         {angles.at(back(ix), iy, iz), angles.at(ix, back(iy), iz), angles.at(ix, iy, back(iz))}) {
      if (const double jump = std::abs(angles.at(ix, iy, iz) - before); jump > greatest.value)
        greatest = {angles.x.at(ix), angles.z.at(iz), jump, angles.y.at(iy)};
    }
  });
  return greatest;
}

bool is_resolved_by(const Volume& field, const Grid& nodes) {
  const auto is_no_finer = [](const Axis& own, const Axis& other) {
    constexpr double same_spacing = 0.99;  // but for the rounding of a header
    return own.count <= 2 || own.spacing >= same_spacing * other.spacing;
  };
  const Grid& own = *field.grid;
  return is_no_finer(own.x, nodes.x) && is_no_finer(own.y, nodes.y) && is_no_finer(own.z, nodes.z);
}

std::optional<Grid> measure_about_y(Grid& azimuths, const Volume& tilt) {
  constexpr double near_y = 0.98;  // the cosine of 11 degrees
  Grid from_y = azimuths, from_z = azimuths;
  bool is_clear = true;
  for_each_index_of(azimuths, [&](std::int64_t ix, std::int64_t iy, std::int64_t iz) {
    const Vec<double, 3> node = {azimuths.x.at(ix), azimuths.y.at(iy), azimuths.z.at(iz)};
    const Vec<double, 3> axis =
        direction_of(physics::Launch<3>{.angle = tilt.at(node), .azimuth = azimuths.at(ix, iy, iz)});
    is_clear = is_clear && std::abs(axis.y) < near_y;
    from_y.set(ix, iy, iz, std::acos(axis.y) / radians_per_degree);
    from_z.set(ix, iy, iz, std::atan2(axis.x, axis.z) / radians_per_degree);
  });
  if (!is_clear) return std::nullopt;
  unwrap(from_z, 360);
  if (greatest_jump(from_z).value > greatest_jump(azimuths).value) return std::nullopt;
  azimuths = std::move(from_z);
  return from_y;
}

}  // namespace raytrace::model
