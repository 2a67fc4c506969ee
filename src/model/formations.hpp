#pragma once

#include <algorithm>

#include "model/fields.hpp"
#include "model/top.hpp"

/// A model taken formation by formation, whatever layers each is made of.
namespace raytrace::model {

inline int formation_count(const Model& model) { return model.formation_of(model.layer_count() - 1) + 1; }

/// The number of layers, for a formation past the last.
inline int first_layer_of(const Model& model, int formation) {
  if (model.is_3d()) return formation;
  const auto is_above = [&](const Layer& layer) { return layer.formation < formation; };
  return static_cast<int>(std::partition_point(model.layers.begin(), model.layers.end(), is_above) -
                          model.layers.begin());
}

inline const Top& top_of(const Model& model, int formation) {
  return model.layers[first_layer_of(model, formation)].top;
}

/// From a formation's top to its base, within the model's top and bottom edges.
inline Range depths_of(const Model& model, int formation, double x) {
  const auto depth = [&](int of) {
    return of < formation_count(model) ? std::clamp(depth_at(top_of(model, of), x), 0.0, model.height)
                                       : model.height;
  };
  const double top = depth(formation);
  return {top, std::max(top, depth(formation + 1))};
}

inline Range depths_of(const Model& model, int formation, double x, double y) {
  const auto depth = [&](int of) {
    return of < formation_count(model) ? std::min(model.top_at(of, x, y), model.height) : model.height;
  };
  const double top = depth(formation);
  return {top, std::max(top, depth(formation + 1))};
}

/// The same, straight above and below a point.
inline Range depths_at(const Model& model, int formation, const Vec<double, 2>& point) {
  return depths_of(model, formation, point.x);
}

inline Range depths_at(const Model& model, int formation, const Vec<double, 3>& point) {
  return depths_of(model, formation, point.x, point.y);
}

/// A box that holds a formation; empty if that has no thickness anywhere. In 2-D its y is from 0 to 0.
Vec<Range, 3> bounding_box(const Model& model, int formation);

/// The formation's block that holds a point, or is nearest above or below it.
inline const Block& block_in(const Model& model, int formation, const Vec<double, 2>& point) {
  const auto first = model.layers.begin() + first_layer_of(model, formation);
  const auto below = std::partition_point(first + 1, model.layers.end(), [&](const Layer& layer) {
    return layer.formation == formation && depth_at(layer.top, point.x) < point.z;
  });
  return model.block_at(static_cast<int>(below - model.layers.begin()) - 1, point.x);
}

inline Sample<double, 2> velocity_in(const Model& model, physics::Wave wave, int formation,
                                     const Vec<double, 2>& point) {
  return sample(block_in(model, formation, point).velocity(wave), point.x, point.z);
}

inline Sample<double, 3> velocity_in(const Model& model, physics::Wave wave, int formation,
                                     const Vec<double, 3>& point) {
  return model.layers3d[formation].velocity(wave).sample(point);
}

}  // namespace raytrace::model
