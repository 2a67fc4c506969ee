#include "model/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include "base/error.hpp"
#include "base/memory.hpp"

namespace raytrace::model {

Grid::Grid(const Axis& x_axis, const Axis& y_axis, const Axis& z_axis, bool float64_source)
    : x(x_axis), y(y_axis), z(z_axis) {
  const std::string shape = is_volume()
                                ? fmt::format("a volume of {} x {} x {} nodes", x.count, y.count, z.count)
                                : fmt::format("a grid of {} x {} nodes", x.count, z.count);
  if (x.count < 1 || y.count < 0 || z.count < 1) throw InputError(shape + " is empty");
  if (std::max({x.count, y.count, z.count}) > max_nodes_along || nodes() > max_nodes) {
    throw InputError(fmt::format("{} is past the limit of {} along an axis and {} in all; use a coarser one",
                                 shape, max_nodes_along, max_nodes));
  }
  const bool as_double = float64_source || small();
  const std::int64_t size = (x.count + 2) * x_stride();
  const double gigabytes = static_cast<double>(size) * (as_double ? 8e-9 : 4e-9);
  const double memory = 1e-9 * static_cast<double>(machine_memory());
  if (gigabytes > memory) {
    throw InputError(fmt::format("{} needs {:.1f} GB and this machine has {:.1f} GB; use a coarser one",
                                 shape, gigabytes, memory));
  }
  if (as_double) {
    values.emplace<std::vector<double>>(size);
  } else {
    values.emplace<std::vector<float>>(size);
  }
}

}  // namespace raytrace::model
