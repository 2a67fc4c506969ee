#pragma once

#include <optional>

#include "base/context.hpp"
#include "model/rock_shapes.hpp"

namespace raytrace::model {

/// Why no rock has a shape. The stiffnesses are those of Thomsen (1986), over c33.
enum class Instability {
  epsilon,     ///< c11 is not positive
  gamma,       ///< c66 is not positive
  low_delta,   ///< c13 is not real
  high_gamma,  ///< c66 is not under c11
  high_delta   ///< c13^2 is not under c11 - c66
};

/// Only the first and the third apply in the acoustic approximation, which is no solid.
std::optional<Instability> instability_of(const RockShape& shape);

/// A place where the layer's rock is unstable, if its nodes or its edges have one.
std::optional<ShapeAt> find_unstable_rock(const Model& model, int layer, const Context& context);

}  // namespace raytrace::model
