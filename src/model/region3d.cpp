#include "model/region3d.hpp"

#include "model/formations.hpp"

namespace raytrace::model {

Region3d::Region3d(const Model& model, int layer)
    : model_(model),
      layer_(layer),
      top_(&model.layers3d[layer].top),
      base_(layer + 1 < model.layer_count() ? &model.layers3d[layer + 1].top : nullptr),
      map_(map_of(model)) {
  const Range depths =
      Range{top_->shallowest, base_ != nullptr ? base_->deepest : model.height}.within({0, model.height});
  if (depths.length() > 0) z_ = depths;
}

Range Region3d::depths_at(double x, double y) const {
  // Nodes that should be on a side may have been through float32.
  constexpr double float32_roundings = 1e-6;
  if (!map_.holds(x, y, float32_roundings * std::min(model_.width, model_.breadth))) return {};
  const Range depths = depths_of(model_, layer_, x, y);
  return depths.length() > model_.rounding() ? depths : Range{};
}

Indices Region3d::rows_at(double x, double y, const Axis& rows) const {
  const Range depths = depths_at(x, y);
  return rows_in(rows, depths, depths.high < model_.height - model_.rounding());
}

Indices Region3d::probed_rows(const Grid& volume, std::int64_t ix, std::int64_t iy) const {
  if (volume.x.count == 2 && volume.y.count == 2) return rows_in(volume.z, z_, base_ != nullptr);
  return rows_at(volume.x.at(ix), volume.y.at(iy), volume.z);
}

}  // namespace raytrace::model
