#include "model/formation_ranges.hpp"

#include "model/fields.hpp"
#include "model/formations.hpp"
#include "model/region3d.hpp"
#include "model/spline.hpp"

namespace raytrace::model {
namespace {

/// The places in a strip at which a field that is not a grid may be least or greatest.
std::vector<double> probed_places(const Region::Strip& strip) {
  constexpr int parts = 16;  // for a field that slopes across a curved top, and is extreme at neither's ends
  std::vector<double> places;
  for (int i = 0; i <= parts; ++i) places.push_back(std::lerp(strip.left, strip.right, 1.0 * i / parts));
  for (const CurvePiece& curve : {strip.top, strip.bottom}) {
    for (const double x : turning_points(curve)) places.push_back(x);
  }
  return places;
}

Range range_in_layer(const Model& model, int layer, const Region& region, Field Block::*member) {
  Range range;
  const auto take = [&](double value, double z) {
    range.take(value * (member == &Block::density ? 1 : model.frame.shrink(z)));
  };
  for (const Region::Strip& strip : region.strips()) {
    const Field& field = model.block_at(layer, (strip.left + strip.right) / 2).*member;
    for (const double x : probed_places(strip)) {
      for (const double z : {value_at(strip.top, x), value_at(strip.bottom, x)})
        take(value_at(field, x, z), z);
    }
  }
  const Field& field = model.layers[layer].blocks.front().*member;
  if (field.grid == nullptr) return range;
  const Grid& grid = *field.grid;
  for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
    const Indices rows = region.rows_at(grid.x.at(ix), grid.z);
    for (std::int64_t iz = rows.first; iz <= rows.last; ++iz)
      take(field.view.scale * spline_at_node(grid, ix, iz), grid.z.at(iz));
  }
  return range;
}

Range range_in_region(const Volume& volume, const Region3d& region) {
  Range range;
  region.for_each_probe(volume, [&](const Vec<double, 3>& point) { range.take(volume.at(point)); });
  const Grid& grid = *volume.grid;
  for (std::int64_t ix = 0; !volume.is_linear && ix < grid.x.count; ++ix) {
    for (std::int64_t iy = 0; iy < grid.y.count; ++iy) {
      const Indices rows = region.probed_rows(grid, ix, iy);
      for (std::int64_t iz = rows.first; iz <= rows.last; ++iz)
        range.take(volume.view.scale * spline_at_node(grid, ix, iy, iz));
    }
  }
  return range;
}

FormationRanges ranges_in_space(const Model& model, int first, int end) {
  FormationRanges ranges;
  for (int index = first; index < end; ++index) {
    const Layer3d& layer = model.layers3d[index];
    for (const double depth : {layer.top.shallowest, layer.top.deepest})
      ranges.top.take(model.frame.survey_z(std::max(depth, 0.0)));
    const Region3d region(model, index);
    const Range vp = range_in_region(layer.vp, region);
    const double vs_per_vp = layer.vs.view.scale / layer.vp.view.scale;
    ranges.vp.take(vp);
    ranges.vs.take(layer.vs.grid == layer.vp.grid ? Range{vp.low * vs_per_vp, vp.high * vs_per_vp}
                                                  : range_in_region(layer.vs, region));
    ranges.density.take(range_in_region(layer.density, region));
  }
  return ranges;
}

}  // namespace

FormationRanges ranges_of(const Model& model, int first, int end) {
  if (model.is_3d()) return ranges_in_space(model, first, end);
  FormationRanges ranges;
  for (int formation = first; formation < end; ++formation) {
    const Range depths = depths_of(top_of(model, formation));
    ranges.top.take({model.frame.survey_z(depths.low), model.frame.survey_z(depths.high)});
  }
  for (int layer = first_layer_of(model, first); layer < first_layer_of(model, end); ++layer) {
    const Region region(model, layer);
    const Range vp = range_in_layer(model, layer, region, &Block::vp);
    const Block& block = model.layers[layer].blocks.front();
    const double vs_per_vp = block.vs.view.scale / block.vp.view.scale;
    ranges.vp.take(vp);
    // A large grid that vs shares is not gone through again.
    ranges.vs.take(block.vs.owner == block.vp.owner ? Range{vp.low * vs_per_vp, vp.high * vs_per_vp}
                                                    : range_in_layer(model, layer, region, &Block::vs));
    ranges.density.take(range_in_layer(model, layer, region, &Block::density));
  }
  return ranges;
}

}  // namespace raytrace::model
