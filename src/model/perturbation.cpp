#include "model/perturbation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/fields.hpp"
#include "model/formations.hpp"
#include "model/lines.hpp"
#include "model/region.hpp"
#include "model/region3d.hpp"
#include "model/spline.hpp"
#include "model/volumes.hpp"

namespace raytrace::model {
namespace {

/// A spline through samples this close follows the roughest u to a thousandth of its size.
constexpr double samples_a_node = 3;
/// A vp that is no grid is sampled at least this often across and down its formation, which rounds its kinks
/// over about a cell.
constexpr Vec<double, 2> least_samples = {400, 100};

/// A grid's own nodes and as many between as are needed, so that the new spline can be the old one.
Axis refined(const Axis& own, const Range& range, double longest) {
  constexpr double slack = 0.01;  // a grid that was made for these nodes is not split again for its rounding
  const auto parts = static_cast<std::int64_t>(std::max(1.0, std::ceil(own.spacing / longest - slack)));
  const Axis whole = {(own.count - 1) * parts + 1, own.origin, own.spacing / static_cast<double>(parts)};
  const double margin = spline_reach * whole.spacing;
  const Indices kept = nodes_covering(whole, {range.low - margin, range.high + margin});
  return {kept.count(), whole.at(kept.first), whole.spacing};
}

Axis spanning(const Range& range, double longest) {
  constexpr double cells_of_a_cubic = 3;
  const double cells = std::max(cells_of_a_cubic, std::ceil(range.length() / longest));
  return {static_cast<std::int64_t>(cells) + 1, range.low, range.length() / cells};
}

Grid grid_for(const Model& model, int layer, const Region& region, const NodeGrid& nodes,
              const Vec<Range, 3>& formation) {
  const Vec<double, 2> longest = {nodes.x.spacing / samples_a_node, nodes.z.spacing / samples_a_node};
  if (const Grid* own = model.layers[layer].blocks.front().vp.grid)
    return {refined(own->x, region.x(), longest.x), refined(own->z, region.z(), longest.z), false};
  return {spanning(region.x(), std::min(longest.x, formation.x.length() / least_samples.x)),
          spanning(region.z(), std::min(longest.z, formation.z.length() / least_samples.z)), false};
}

/// The depths over which a block's vp may be continued. A wedge's gradient has no bound at its tip, so it is
/// continued by no more than its thickness.
Range continued_depths(const Model& model, int layer, const Block& block, double x) {
  const physics::Wedge<double>& wedge = block.vp.view.wedge;
  if (wedge.contrast == 0 && wedge.contrast_slope == 0) return {-huge<double>, huge<double>};
  const Range depths = depths_of(model, model.layers[layer].formation, x);
  return {depths.low - depths.length(), depths.high + depths.length()};
}

/// Sets each node to vp exp(u). vp_down(x, y) gives the old vp as a function of depth.
template <class VpDown>
void sample_perturbed(VpDown vp_down, const Perturbation& perturbation, Grid& grid, const Context& context) {
  const NodeGrid& nodes = perturbation.nodes;
  std::vector<SplineWeights> down(grid.z.count);
  for (std::int64_t iz = 0; iz < grid.z.count; ++iz) down[iz] = spline_weights(nodes.z, grid.z.at(iz));

  const int across = grid.is_volume() ? 4 : 1;
  const auto sample_column = [&](std::int64_t ix, std::int64_t iy) {
    const SplineWeights x = spline_weights(nodes.x, grid.x.at(ix));
    const SplineWeights y = grid.is_volume() ? spline_weights(nodes.y, grid.y.at(iy)) : no_axis;
    std::vector<double> column(nodes.z.count);
    for (int i = 0; i < 4 * across; ++i) {
      const std::int64_t first = (x.nodes[i / across] * nodes.across() + y.nodes[i % across]) * nodes.z.count;
      const double weight = x.weights[i / across] * y.weights[i % across];
      for (std::int64_t k = 0; k < nodes.z.count; ++k)
        column[k] += weight * perturbation.coefficients[first + k];
    }
    const auto vp_at = vp_down(grid.x.at(ix), grid.y.at(iy));
    for (std::int64_t iz = 0; iz < grid.z.count; ++iz) {
      double u = 0;
      for (int k = 0; k < 4; ++k) u += down[iz].weights[k] * column[down[iz].nodes[k]];
      grid.set(
          ix, iy, iz,
          std::clamp(vp_at(grid.z.at(iz)) * std::exp(u), perturbation.bounds.low, perturbation.bounds.high));
    }
  };
  parallel_for(context.threads, grid.x.count, columns_per_thread(grid),
               [&](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t ix = begin; ix < end; ++ix) {
                   context.stop.throw_if_made();
                   for (std::int64_t iy = 0; iy < columns_across(grid); ++iy) sample_column(ix, iy);
                 }
               });
}

/// A B-spline lies within the range of its coefficients.
void hold_within(Grid& coefficients, const Range& bounds) {
  std::visit(
      [&](auto& all) {
        for (auto& value : all) value = std::clamp<double>(value, bounds.low, bounds.high);
      },
      coefficients.values);
}

template <class VpDown>
Grid perturbed_spline(Grid grid, VpDown vp_down, const Perturbation& perturbation, const Context& context) {
  sample_perturbed(vp_down, perturbation, grid, context);
  fit_spline(grid, Interpolation::spline, context);
  hold_within(grid, perturbation.bounds);
  return grid;
}

void perturb_volume(Volume& vp, const Vec<Range, 3>& box, const Perturbation& perturbation,
                    const Context& context) {
  const auto axis = [&](const Axis& own, const Range& range, const Axis& nodes) {
    const double longest = nodes.spacing / samples_a_node;
    return vp.is_linear ? spanning(range, longest) : refined(own, range, longest);
  };
  const NodeGrid& nodes = perturbation.nodes;
  Axis rows = axis(vp.grid->z, box.z, nodes.z);
  // A profile has thousands of rows in its four columns, which is too many for every column.
  if (!vp.is_linear && vp.grid->x.count == 2 && vp.grid->y.count == 2)
    rows = spanning(box.z, std::min(nodes.z.spacing / samples_a_node, box.z.length() / least_samples.z));
  Grid grid(axis(vp.grid->x, box.x, nodes.x), axis(vp.grid->y, box.y, nodes.y), rows, false);
  const auto vp_down = [&](double x, double y) { return [&, x, y](double z) { return vp.at({x, y, z}); }; };
  vp = spline_volume(perturbed_spline(std::move(grid), vp_down, perturbation, context));
}

}  // namespace

void perturb(Model& model, const Perturbation& perturbation, const Context& context) {
  const int formation = perturbation.nodes.formation;
  const Vec<Range, 3> box = bounding_box(model, formation);
  if (model.is_3d()) {
    if (!box.z.empty()) perturb_volume(model.layers3d[formation].vp, box, perturbation, context);
    return;
  }
  for (int layer = first_layer_of(model, formation); layer < first_layer_of(model, formation + 1); ++layer) {
    const Region region(model, layer);
    if (region.empty()) continue;
    const auto vp_down = [&](double x, double /*y*/) {
      const Block* block = &model.block_at(layer, x);
      return [block, x, depths = continued_depths(model, layer, *block, x)](double z) {
        return value_at(block->vp, x, std::clamp(z, depths.low, depths.high));
      };
    };
    const Field vp = spline_field(perturbed_spline(grid_for(model, layer, region, perturbation.nodes, box),
                                                   vp_down, perturbation, context));
    for (Block& block : model.layers[layer].blocks) block.vp = vp;
  }
}

}  // namespace raytrace::model
