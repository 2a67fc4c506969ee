#pragma once

#include "base/units.hpp"
#include "input/earth.hpp"
#include "input/value.hpp"
#include "model/surfaces.hpp"

/// The tops and reflectors of a 3-D model: a depth, a plane, a formula or a file. They need its extent.
namespace raytrace::input {

model::Surface read_top_surface(const Value& value, const Earth& earth, LengthUnit units);

/// A reflector with no name yet. None if it lies beyond the model's sides. `smooth` is the reflector's own.
std::optional<model::Reflector> read_reflector_surface(const Value& depth, double smooth, const Earth& earth,
                                                       LengthUnit units);

}  // namespace raytrace::input
