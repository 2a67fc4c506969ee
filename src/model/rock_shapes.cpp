#include "model/rock_shapes.hpp"

#include <algorithm>
#include <cmath>

#include "model/lines.hpp"
#include "model/region3d.hpp"

namespace raytrace::model {
namespace {

/// One for each lattice on which the rock's shape varies.
template <class Rock>
std::vector<const Grid*> lattices_of(const Rock& rock) {
  std::vector<const Grid*> grids;
  const auto& anisotropy = *rock.anisotropy;
  const bool shear_varies = rock.vs.grid != rock.vp.grid;
  for (const auto* field : {&anisotropy.epsilon, &anisotropy.delta, &anisotropy.gamma, &rock.vs, &rock.vp}) {
    const Grid* grid = std::to_address(field->grid);
    if (grid == nullptr || (!shear_varies && grid == std::to_address(rock.vp.grid))) continue;
    if (std::ranges::none_of(grids, [&](const Grid* known) { return grid->has_nodes_of(*known); }))
      grids.push_back(grid);
  }
  return grids;
}

template <class Rows, class Visit>
void for_each_node_of(const Grid& grid, const NodeChoice& nodes, const StopRequest& stop, Rows rows_at,
                      Visit visit) {
  const double surplus = static_cast<double>(grid.nodes()) / nodes.most;
  const auto skip =
      static_cast<std::int64_t>(std::ceil(grid.is_volume() ? std::cbrt(surplus) : std::sqrt(surplus)));
  const auto first_of = [&](std::int64_t slab) { return grid.x.count * slab / nodes.slabs; };
  for (std::int64_t ix = first_of(nodes.slab); ix < first_of(nodes.slab + 1); ix += skip) {
    stop.throw_if_made();
    for (std::int64_t iy = 0; iy < columns_across(grid); iy += skip) {
      const Indices rows = rows_at(ix, iy);
      for (std::int64_t iz = rows.first; iz <= rows.last; iz += skip)
        visit(Vec<double, 3>(grid.x.at(ix), grid.y.at(iy), grid.z.at(iz)));
    }
  }
}

}  // namespace

void for_each_shape(const Model& model, int layer, const StopRequest& stop,
                    const std::function<void(const ShapeAt&)>& visit, const NodeChoice& nodes) {
  if (model.is_3d()) {
    const Layer3d& rock = model.layers3d[layer];
    if (rock.anisotropy == nullptr) return;
    const Region3d region(model, layer);
    const auto look_at = [&](const Vec<double, 3>& at) {
      visit(ShapeAt{shape_at(rock, at), {at.x, at.z, 0, at.y}});
    };
    if (nodes.slab == 0) region.for_each_probe(rock.anisotropy->epsilon, look_at);
    for (const Grid* grid : lattices_of(rock))
      for_each_node_of(
          *grid, nodes, stop,
          [&](auto ix, auto iy) { return region.rows_at(grid->x.at(ix), grid->y.at(iy), grid->z); }, look_at);
    return;
  }
  const Block& first = model.layers[layer].blocks.front();
  if (first.anisotropy == nullptr) return;
  const Region region(model, layer);
  const auto look_at = [&](const Vec<double, 3>& at) {
    visit(ShapeAt{shape_at(model.block_at(layer, at.x), from_space<2>(at)), {at.x, at.z}});
  };
  constexpr int parts = 4;
  for (const Region::Strip& strip : region.strips()) {
    for (int across = 0; across <= parts; ++across) {
      const double x = std::lerp(strip.left, strip.right, 1.0 * across / parts);
      for (int down = 0; down <= parts; ++down)
        look_at({x, 0, std::lerp(value_at(strip.top, x), value_at(strip.bottom, x), 1.0 * down / parts)});
    }
  }
  for (const Grid* grid : lattices_of(first))
    for_each_node_of(
        *grid, nodes, stop, [&](auto ix, auto /*iy*/) { return region.rows_at(grid->x.at(ix), grid->z); },
        look_at);
}

ThomsenRanges thomsen_ranges(const Model& model, int first, int end) {
  ThomsenRanges ranges;
  for (int layer = first; layer < end; ++layer) {
    for_each_shape(model, layer, never_stop, [&](const ShapeAt& here) {
      ranges.epsilon.take(here.shape.epsilon);
      ranges.delta.take(here.shape.delta);
      ranges.gamma.take(here.shape.gamma);
    });
  }
  return ranges;
}

}  // namespace raytrace::model
