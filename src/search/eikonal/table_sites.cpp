#include "search/eikonal/table_sites.hpp"

#include <cmath>

#include "model/interfaces.hpp"
#include "model/top.hpp"

namespace raytrace::search {
namespace {

double surface_over(const model::Model& model, const Vec<double, 2>& point) {
  return model::depth_at(model.layers.front().top, point.x);
}

double surface_over(const model::Model& model, const Vec<double, 3>& point) {
  return model.top_at(0, point.x, point.y);
}

}  // namespace

template <int D>
TableSites<D>::TableSites(const Context& context, const Lattice<D>& lattice, const Lines& lines,
                          kernels::Backend& backend)
    : placed_(backend, context.stop) {
  const model::Model& model = lattice.speed().model();
  const Vec<double, D> scale = lattice.from_cells(lattice.strata().to_cells(on_every_axis<D>(1.0)));
  for (int axis = 0; axis < D; ++axis) {
    for (const double at : lines[axis])
      lines_[axis].push_back(at < 0 || at > model.extent<D>()[axis] ? not_a_number<double>
                                                                    : scale[axis] * at);
    on_host_.lines[axis] = lines_[axis].data();
    in_kernels_.lines[axis] = placed_.share(lines_[axis]);
    on_host_.counts[axis] = in_kernels_.counts[axis] = static_cast<int>(lines[axis].size());
  }
  if (!model::has_interfaces(model) && !lattice.speed().may_meet_fluid()) return;
  find_shifts(context, lattice, lines);
  on_host_.shifts = shifts_.data();
  in_kernels_.shifts = placed_.share(shifts_);
}

template <int D>
void TableSites<D>::find_shifts(const Context& context, const Lattice<D>& lattice, const Lines& lines) {
  const model::Model& model = lattice.speed().model();
  const Vec<int, D>& counts = on_host_.counts;
  const int along_y = D == 3 ? counts[1] : 1;
  const std::int64_t columns = std::int64_t{counts.x} * along_y;
  shifts_.assign(columns * counts.z, not_a_number<float>);
  const auto shift_column = [&](std::int64_t column) {
    const std::int64_t ix = column / along_y, iy = column % along_y;
    if (std::isnan(lines_.x[ix]) || (D == 3 && std::isnan(lines_[1][iy]))) return;
    survey::Station node = {.position = {lines.x[ix], 0}, .y = D == 3 ? lines[1][iy] : 0};
    const double surface = surface_over(model, node.at<D>());
    for (int iz = 0; iz < counts.z; ++iz) {
      if (std::isnan(lines_.z[iz]) || lines.z[iz] < surface - model.rounding()) continue;
      node.position.z = lines.z[iz];
      node.layer = model.layer_at(node.at<D>());
      shifts_[column * counts.z + iz] = static_cast<float>(lattice.site_of(node).position.z - lines_.z[iz]);
    }
  };
  constexpr int nodes_a_thread = 10'000;  // take longer to place than it takes to start
  parallel_for(context.threads, columns, 1 + nodes_a_thread / counts.z,
               [&](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t column = begin; column < end; ++column) {
                   context.stop.throw_if_made();
                   shift_column(column);
                 }
               });
}

template class TableSites<2>;
template class TableSites<3>;

}  // namespace raytrace::search
