#pragma once

#include <optional>

#include "model/model.hpp"
#include "model/region.hpp"

/// Making and comparing the tops and reflectors of a 3-D model.
namespace raytrace::model {

/// A rectangle on the map.
struct Area {
  Range x, y;

  bool holds(double at_x, double at_y, double rounding) const {
    return std::max({x.low - at_x, at_x - x.high, y.low - at_y, at_y - y.high}) <= rounding;
  }
};

inline Area map_of(const Model& model) { return {{0, model.width}, {0, model.breadth}}; }

/// `depth` is that at x = y = 0. The bounds of these two hold over the area.
Surface plane_surface(double depth, const Vec<double, 2>& slope, const Area& area);
/// Takes over the coefficients that fit_spline made. One that is within `rounding` of a plane becomes that.
Surface spline_surface(Grid coefficients, const Area& area, double rounding);

/// Where the nodes of `lower` are furthest above those of `upper`, and by how much, if they are anywhere.
/// A spline that only overshoots between its nodes does not count. A plane's nodes are the map's corners.
std::optional<Spot> find_crossing(const Model& model, const Surface& upper, const Surface& lower);

/// Layer3d::first_bounding_top, once the layers before have theirs.
int first_bounding_top_of(const Model& model, int layer);

/// Places across an area that show the shape of some surfaces, and of a volume if one is given. They are
/// about its nodes or theirs, but no more than a picture's worth.
std::pair<Axis, Axis> probed_columns(const Area& area, std::initializer_list<const Surface*> surfaces,
                                     const Grid* volume = nullptr);

}  // namespace raytrace::model
