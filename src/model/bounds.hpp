#pragma once

#include <optional>

#include "base/context.hpp"
#include "base/stop.hpp"
#include "model/model.hpp"
#include "model/region.hpp"
#include "model/region3d.hpp"

/// Proving that a field stays in bounds throughout its layer.
namespace raytrace::model {

/// A place in the region where a grid's spline is not positive, if there is one.
std::optional<Spot> find_dip(const Field& spline, const Region& region, const StopRequest& stop = never_stop);
std::optional<Spot> find_dip(const Volume& spline, const Region3d& region,
                             const StopRequest& stop = never_stop);

/// Where in a layer `field`, less `minus` if given, is least. Exact for fields that are linear in depth;
/// a grid is looked at on its nodes.
Spot lowest(const Model& model, int layer, Field Block::*field, Field Block::*minus = nullptr);
/// The same in 3-D, where the top and the base are looked at on their nodes too.
Spot lowest(const Model& model, int layer, const Volume& field, const Volume* minus, const Context& context);

}  // namespace raytrace::model
