#pragma once

#include <array>
#include <optional>

#include "model/top.hpp"

namespace raytrace::model {

/// A reflector's curve in the model's coordinates. `drawn` gives its true depth against the distance from
/// `left`, and on a sphere stays above the core.
Top placed_curve(const Top& drawn, double left, const Model& model);

std::array<Vec<double, 2>, 2> tips_of(const Reflector& reflector);

/// None beyond its tips, above the surface and below the bottom edge.
std::optional<double> depth_in(const Model& model, const Reflector& reflector, double x);
std::optional<double> depth_in(const Model& model, const Reflector& reflector, double x, double y);

bool lies_on(const Model& model, const Reflector& reflector, const Vec<double, 2>& point);
bool lies_on(const Model& model, const Reflector& reflector, const Vec<double, 3>& point);

/// None if it is nowhere in the model.
std::optional<int> deepest_formation(const Model& model, const Reflector& reflector);

}  // namespace raytrace::model
