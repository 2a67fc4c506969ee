#pragma once

#include <cstdint>
#include <vector>

#include "model/curve_piece.hpp"
#include "model/model.hpp"

namespace raytrace::model {

/// A value and where it was found, in the model's coordinates.
struct Spot {
  double x = 0;
  double z = 0;
  double value = std::numeric_limits<double>::infinity();
  double y = 0;  ///< in 3-D
};

/// Indices from `first` to `last`, both included.
struct Indices {
  std::int64_t first = 0;
  std::int64_t last = -1;

  std::int64_t count() const { return last - first + 1; }
};

/// The nodes that lie in a range, to rounding, and the fewest that cover it. Both stay on the axis.
Indices nodes_in(const Axis& axis, const Range& range);
Indices nodes_covering(const Axis& axis, const Range& range);

/// The rows of a grid's column that belong to a layer with these depths: not one on the next layer's top.
Indices rows_in(const Axis& rows, Range depths, bool ends_on_a_top);

/// The part of the model that a layer fills, which is where its fields must be valid.
class Region {
 public:
  /// Lies within one block, and has some thickness everywhere but perhaps at single points.
  struct Strip {
    double left, right;
    CurvePiece top, bottom;
  };

  /// Needs the model's size and its layers' tops; the layer need not have blocks yet.
  Region(const Model& model, int layer);

  bool empty() const { return strips_.empty(); }
  const std::vector<Strip>& strips() const { return strips_; }
  /// The bounding box.
  const Range& x() const { return x_; }
  const Range& z() const { return z_; }
  /// The depths that the layer takes over a range of x; empty where it is pinched out.
  Range depths_over(const Range& x) const;
  /// The rows of a grid's column at x that belong to the layer: not one on the next layer's top.
  Indices rows_at(double x, const Axis& rows) const;

 private:
  std::vector<Strip> strips_;
  Range x_, z_;
  double height_;
  double rounding_;
};

}  // namespace raytrace::model
