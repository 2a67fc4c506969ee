#pragma once

#include "input/earth.hpp"
#include "input/value.hpp"
#include "survey/survey.hpp"

/// Making the points of a 3-D survey from the values that are given along each axis.
namespace raytrace::input {

/// Pairs x, y and z value by value, or with `is_grid` takes every x with every y and z: z fastest, x slowest.
/// An empty z stays so.
void combine_axes(const Section& section, bool is_grid, survey::Points& points);

/// Whether points or a surface have `frame: map`. Refuses that if the model has no place on a map.
bool is_on_map(const Section& section, const Earth& earth);

/// Takes x and y, or offsets, from the map's coordinates to the survey's.
void take_from_map(const Earth& earth, survey::Points& points);

}  // namespace raytrace::input
