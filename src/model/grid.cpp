#include "model/grid.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/memory.hpp"

namespace raytrace::model {

Grid::Grid(const Axis& x_axis, const Axis& z_axis, bool float64_source) : x(x_axis), z(z_axis) {
  if (x.count < 1 || z.count < 1) {
    throw InputError(fmt::format("a grid of {} x {} nodes is empty", x.count, z.count));
  }
  if (x.count > max_nodes_along || z.count > max_nodes_along || x.count * z.count > max_nodes) {
    throw InputError(
        fmt::format("a grid of {} x {} nodes is past the limit of {} along an axis and {} in "
                    "all; use a coarser one",
                    x.count, z.count, max_nodes_along, max_nodes));
  }
  const bool as_double = float64_source || small();
  const std::int64_t size = (x.count + 2) * stride();
  const double gigabytes = static_cast<double>(size) * (as_double ? 8e-9 : 4e-9);
  const double memory = 1e-9 * static_cast<double>(machine_memory());
  if (gigabytes > memory) {
    throw InputError(
        fmt::format("a grid of {} x {} nodes needs {:.1f} GB and this machine has {:.1f} GB; "
                    "use a coarser one",
                    x.count, z.count, gigabytes, memory));
  }
  if (as_double) {
    values.emplace<std::vector<double>>(size);
  } else {
    values.emplace<std::vector<float>>(size);
  }
}

}  // namespace raytrace::model
