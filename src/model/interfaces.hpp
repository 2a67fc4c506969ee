#pragma once

#include <optional>

#include "model/model.hpp"

namespace raytrace::model {

/// Whether a ray can meet anything but the model's edges.
inline bool has_interfaces(const Model& model) {
  if (model.is_3d()) return model.layers3d.size() > 1 || model.layers3d.front().top.deepest > 0;
  const Top& surface = model.layers.front().top;
  return model.formations.size() > 1 || surface.steepest > 0 || surface.pieces.front().c0 != 0;
}

/// Whether a velocity or the density jumps anywhere along a formation's top.
bool has_contrast(const Model& model, int formation);

/// Whether a wave is faster above a formation's top than below it, anywhere along it. 2-D only.
bool has_inversion(const Model& model, int formation, physics::Wave wave);

/// How near its source a head wave can overtake the direct one: the least depth of an interface below the
/// surface, over the share by which the slowness falls there. The median along the model; huge if there is
/// none.
double refractor_depth(const Model& model, physics::Wave wave);

/// The layer above a point of a layer, if the point is on an interface.
inline std::optional<int> layer_over(const Model& model, int layer, const Vec<double, 2>& point) {
  const double above = point.z - 2 * model.rounding();  // past all that counts as on the interface
  const int over = model.layer_at({point.x, above});
  if (above < physics::depth_at(model.layers[0].top.view(), point.x).value ||
      model.layers[over].formation == model.layers[layer].formation)
    return std::nullopt;
  return over;
}

inline std::optional<int> layer_over(const Model& model, int layer, const Vec<double, 3>& point) {
  const Vec<double, 3> above = {point.x, point.y, point.z - 2 * model.rounding()};
  const int over = model.layer_at(above);
  if (above.z < model.top_at(0, point.x, point.y) || over == layer) return std::nullopt;
  return over;
}

}  // namespace raytrace::model
