#pragma once

#include "base/context.hpp"
#include "model/model.hpp"

namespace raytrace::model {

/// Measures one wave's velocity over all layers. Places no faster than `fluid` are left out; if that is
/// all of them, `fastest` is 0.
Scales measure(const Model& model, physics::Wave wave, const Context& context, double fluid = 0);

}  // namespace raytrace::model
