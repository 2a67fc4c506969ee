#include "model/volumes.hpp"

namespace raytrace::model {
namespace {

/// A B-spline whose coefficients follow a linear function is that function. Any `datum` has the axes x and y.
Volume linear_in_depth(const Model& model, const Axis& x, const Axis& y, const Grid* datum, double value,
                       const Vec<double, 3>& gradient) {
  Grid grid(x, y, {2, 0, model.height}, true);
  for (std::int64_t i = -1; i <= x.count; ++i) {
    for (std::int64_t j = -1; j <= y.count; ++j) {
      const double start = value + gradient.x * x.at(i) + gradient.y * y.at(j);
      const double depth = datum == nullptr ? 0 : datum->at(i, j);
      for (std::int64_t k = -1; k <= 2; ++k) grid.set(i, j, k, start + gradient.z * (grid.z.at(k) - depth));
    }
  }
  Volume volume = spline_volume(std::move(grid));
  volume.is_linear = datum == nullptr;
  return volume;
}

}  // namespace

Volume spline_volume(Grid coefficients) {
  const auto grid = std::make_shared<const Grid>(std::move(coefficients));
  const auto by_axis = [&](auto part) { return Vec<double, 3>(part(grid->x), part(grid->y), part(grid->z)); };
  const physics::Volume<double> view = {
      .data = std::visit([](const auto& all) -> const void* { return all.data(); }, grid->values),
      .storage = std::holds_alternative<std::vector<float>>(grid->values) ? physics::Storage::bspline32
                                                                          : physics::Storage::bspline64,
      .lattice = physics::lattice_of<3>(
          by_axis([](const Axis& axis) { return axis.origin + axis.spacing / 2; }),
          by_axis([](const Axis& axis) { return axis.spacing; }),
          by_axis([](const Axis& axis) { return static_cast<double>(axis.count - 2); }))};
  return {view, grid};
}

Volume linear_volume(const Model& model, double value, const Vec<double, 3>& gradient) {
  return linear_in_depth(model, {2, 0, model.width}, {2, 0, model.breadth}, nullptr, value, gradient);
}

Volume volume_below(const Model& model, const Surface& datum, double value, const Vec<double, 3>& gradient) {
  const Grid* depths = datum.depth.grid;
  if (depths != nullptr && gradient.z != 0)
    return linear_in_depth(model, depths->x, depths->z, depths, value, gradient);
  const Sample<double, 2> plane = datum.sample(0, 0);
  return linear_volume(model, value - gradient.z * plane.value,
                       gradient - gradient.z * Vec<double, 3>(plane.gradient.x, plane.gradient.z, 0));
}

Volume scaled_volume(Volume volume, double factor) {
  volume.view.scale *= factor;
  return volume;
}

}  // namespace raytrace::model
