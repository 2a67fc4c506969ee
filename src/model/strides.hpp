#pragma once

#include <span>
#include <vector>

#include "base/context.hpp"
#include "model/model.hpp"
#include "physics/integrate/strides.hpp"

namespace raytrace::model {

/// What a physics::Strides views.
struct StrideMap {
  physics::Strides view;  ///< lacks its pointer
  std::vector<float> by_tile;

  /// The steps that it forces on a ray as long as the model's size, on average.
  double steps_across(const Model& model) const;
  /// Whether strides are short in most tiles, and not only around a body or in a layer.
  bool has_detail_throughout(const Model& model) const;
};

/// For rays of these waves that are to be within a tolerance, which is a length.
StrideMap map_strides(const Model& model, std::span<const physics::Wave> waves, double tolerance,
                      const Context& context);

}  // namespace raytrace::model
