#pragma once

#include <functional>

#include "base/stop.hpp"
#include "model/region.hpp"
#include "model/rock.hpp"

/// The shapes of rock that occur in a layer.
namespace raytrace::model {

/// Of (vs / vp)^2. Under this a spline has only left a trace of a solid in a fluid.
inline constexpr double acoustic_shear = 1e-4;

struct ShapeAt {
  RockShape shape;
  Spot where;
};

/// Which of a grid's nodes to look at: those of one slab in x, thinned to about `most` in the whole grid.
struct NodeChoice {
  double most = 1e6;  ///< a fraction of a second
  std::int64_t slab = 0, slabs = 1;
};

/// Visits an anisotropic layer's edges, and the nodes of its grids.
void for_each_shape(const Model& model, int layer, const StopRequest& stop,
                    const std::function<void(const ShapeAt&)>& visit, const NodeChoice& nodes = {});

struct ThomsenRanges {
  Range epsilon, delta, gamma;
};

/// Over the layers from `first` up to `end`. They are empty if all are isotropic.
ThomsenRanges thomsen_ranges(const Model& model, int first, int end);

}  // namespace raytrace::model
