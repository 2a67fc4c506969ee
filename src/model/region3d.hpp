#pragma once

#include "model/region.hpp"
#include "model/surfaces.hpp"

namespace raytrace::model {

/// The part of a 3-D model that a layer fills, which is where its fields must be valid.
class Region3d {
 public:
  /// Needs the model's size and its layers' tops. It keeps a reference to the model.
  Region3d(const Model& model, int layer);

  bool empty() const { return z_.empty(); }
  /// The bounding box. It takes in all the map, as splines that touch leave slivers anywhere.
  Range x() const { return map_.x; }
  Range y() const { return map_.y; }
  const Range& z() const { return z_; }
  /// Empty off the map, and where the layer is pinched out.
  Range depths_at(double x, double y) const;
  /// As Region::rows_at.
  Indices rows_at(double x, double y, const Axis& rows) const;
  /// The rows of a volume's column that stand for the layer. For a profile, which has columns only at the
  /// map's corners, they are those that the layer has anywhere.
  Indices probed_rows(const Grid& volume, std::int64_t ix, std::int64_t iy) const;

  /// Calls `visit` with points on the layer's top, on its base and midway, at the probed_columns.
  template <class Visit>
  void for_each_probe(const Volume& volume, Visit visit) const {
    const auto [x, y] = probed_columns(map_, {top_, base_}, volume.grid.get());
    for (std::int64_t i = 0; i < x.count; ++i) {
      for (std::int64_t j = 0; j < y.count; ++j) {
        const Range depths = depths_at(x.at(i), y.at(j));
        if (depths.empty()) continue;
        for (const double z : {depths.low, depths.middle(), depths.high})
          visit(Vec<double, 3>(x.at(i), y.at(j), z));
      }
    }
  }

 private:
  const Model& model_;
  int layer_;
  const Surface* top_;
  const Surface* base_;  ///< null for the last layer
  Area map_;
  Range z_;
};

}  // namespace raytrace::model
