#pragma once

#include <optional>

#include "model/model.hpp"
#include "physics/scatter/interface_basis.hpp"

/// A station on an interface, such as a seismometer on the seabed, is in the layer below. Past the critical
/// angle no ray joins it to the layer above, yet a wave does: it dies away below the interface, but on it it
/// has the time of the ray above and the complex transmission coefficient. Such rays are arrivals too.
namespace raytrace::model {

/// Whether a ray can meet anything but the model's four edges.
inline bool has_interfaces(const Model& model) {
  const Top& surface = model.layers.front().top;
  return model.formations.size() > 1 || surface.steepest > 0 || surface.pieces.front().c0 != 0;
}

/// The layer above a point of a layer, if the point is on an interface.
inline std::optional<int> layer_over(const Model& model, int layer, const Vec<double, 2>& point) {
  const double above = point.z - 2 * model.rounding();  // past all that counts as on the interface
  const int over = model.layer_at({point.x, above});
  if (above < physics::depth_at(model.layers[0].top.view(), point.x).value ||
      model.layers[over].formation == model.layers[layer].formation)
    return std::nullopt;
  return over;
}

inline physics::InterfaceBasis<double> basis_of_top(const Model& model, int layer, double x) {
  return physics::InterfaceBasis<double>::on(physics::depth_at(model.layers[layer].top.view(), x));
}

}  // namespace raytrace::model
