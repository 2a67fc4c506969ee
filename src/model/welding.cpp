#include "model/welding.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/spline.hpp"
#include "model/surfaces.hpp"

namespace raytrace::model {
namespace {

bool has_same_nodes(const Axis& a, const Axis& b, double rounding) {
  return a.count == b.count && std::abs(a.origin - b.origin) <= rounding &&
         std::abs(a.last() - b.last()) <= rounding;
}

/// Gives a top the other's coefficients at the nodes whose neighbours all touch that. Those at the tip stay,
/// so that the top hardly moves there.
void weld(const Model& model, const Surface& other, Surface& top) {
  const Grid *own = top.depth.grid, *theirs = other.depth.grid;
  if (own == nullptr || top.shallowest > other.deepest || other.shallowest > top.deepest) return;
  if (theirs != nullptr && !(has_same_nodes(own->x, theirs->x, model.rounding()) &&
                             has_same_nodes(own->z, theirs->z, model.rounding())))
    return;
  constexpr double float32_rounding = 2e-7;  // which either may have been through
  const double touch =
      model.rounding() + float32_rounding * (std::abs(model.frame.z0) + std::abs(top.deepest));
  const std::int64_t columns = own->x.count, rows = own->z.count;
  std::vector<bool> touches(columns * rows);
  for (std::int64_t i = 0; i < columns * rows; ++i) {
    const std::int64_t ix = i / rows, iy = i % rows;
    touches[i] = std::abs(spline_at_node(*own, ix, iy) - other.at(own->x.at(ix), own->z.at(iy))) <= touch;
  }
  const auto is_inner = [&](std::int64_t ix, std::int64_t iy) {
    for (int k = 0; k < 9; ++k) {
      if (!touches[std::clamp<std::int64_t>(ix + k / 3 - 1, 0, columns - 1) * rows +
                   std::clamp<std::int64_t>(iy + k % 3 - 1, 0, rows - 1)])
        return false;
    }
    return true;
  };
  if (std::ranges::find(touches, true) == touches.end()) return;

  Grid welded = *own;
  for (std::int64_t ix = -1; ix <= columns; ++ix) {
    for (std::int64_t iy = -1; iy <= rows; ++iy) {
      // A plane's coefficients are its values.
      if (is_inner(ix, iy))
        welded.set(ix, iy, theirs != nullptr ? theirs->at(ix, iy) : other.at(own->x.at(ix), own->z.at(iy)));
    }
  }
  top = spline_surface(std::move(welded), map_of(model), model.rounding());
}

}  // namespace

/// The top with the kink gives way: first a lower one, and then, from the bottom up, an upper one.
void weld_touching_tops(Model& model) {
  std::vector<Layer3d>& layers = model.layers3d;
  for (std::size_t i = 1; i < layers.size(); ++i) {
    if (layers[i].top.bend >= layers[i - 1].top.bend) weld(model, layers[i - 1].top, layers[i].top);
  }
  for (std::size_t i = layers.size() - 1; i > 0; --i) weld(model, layers[i].top, layers[i - 1].top);
}

}  // namespace raytrace::model
