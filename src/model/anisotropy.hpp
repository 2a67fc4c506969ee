#pragma once

#include <optional>

#include "base/context.hpp"
#include "model/region.hpp"
#include "model/rock.hpp"

/// What a layer's anisotropy comes to, over all of it.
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

struct ShapeAt {
  RockShape shape;
  Spot where;
};

/// A place where the layer's rock is unstable, if its nodes or its edges have one.
std::optional<ShapeAt> find_unstable_rock(const Model& model, int layer, const Context& context);

struct ThomsenRanges {
  Range epsilon, delta, gamma;
};

/// Over the layers from `first` up to `end`. They are empty if all are isotropic.
ThomsenRanges thomsen_ranges(const Model& model, int first, int end);

/// How one wave's speed depends on its direction.
struct Directionality {
  Range share = {1, 1};    ///< of its speed along the axis: phase speeds and rays' alike
  double sensitivity = 1;  ///< about the most that ln(speed) changes by, per unit of a Thomsen parameter
  std::optional<Vec<double, 3>> hollow;  ///< as in Scales
  Range hollow_rays;                     ///< their degrees from the axis
};

Directionality directionality_of(const Model& model, int layer, physics::Wave wave, const StopRequest& stop);

/// Whether an interface or a reflector may run along the rays of a hollow in the SV sheet. Snell's law then
/// has two SV waves leave it on one side.
bool may_split_sv(const Model& model, const StopRequest& stop);

/// (vs / vp)^2, if the model is all that physics::VerticalAxis can trace: one block with no interface and no
/// tilt, whose vp, epsilon and delta are linear or on one lattice that is not too large for patches.
std::optional<double> shear_about_vertical_axis(const Model& model);

}  // namespace raytrace::model
