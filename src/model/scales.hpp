#pragma once

#include "base/context.hpp"
#include "model/model.hpp"

namespace raytrace::model {

/// Measures one wave's velocity over all layers. Places no faster than `fluid` are left out; if that is
/// all of them, `fastest` is 0.
Scales measure(const Model& model, physics::Wave wave, const Context& context, double fluid = 0);

/// How near its source a head wave can overtake the direct one: the least depth of an interface below the
/// surface, over the share by which the slowness falls there. The median along the model; huge if there is
/// none.
double refractor_depth(const Model& model, physics::Wave wave);

}  // namespace raytrace::model
