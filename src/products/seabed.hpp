#pragma once

#include <optional>

#include "physics/coefficients.hpp"
#include "physics/snell.hpp"
#include "survey/survey.hpp"

/// A station on an interface, such as a seismometer on the seabed, is in the layer below. Past the critical
/// angle no ray joins it to the layer above, yet a wave does: it dies away below the interface, but on it it
/// has the time of the ray above and the complex transmission coefficient. Such rays are arrivals too.
namespace raytrace::products {

/// The layer above a point, if the point is on an interface.
inline std::optional<int> layer_over(const model::Model& model, int layer, double x, double z) {
  const double above = z - 2 * model.rounding();
  const int over = model.layer_at(x, above);
  if (above < depth_at(model.layers[0].top.view(), x).value ||
      model.layers[over].unit == model.layers[layer].unit)
    return std::nullopt;
  return over;
}

inline physics::Contact<double> contact_over(const model::Model& model, int layer, double x) {
  return physics::Contact<double>::on(depth_at(model.layers[layer].top.view(), x));
}

}  // namespace raytrace::products
