#pragma once

#include <memory>

#include "model/model.hpp"

namespace raytrace::model {

/// A sampling of any model.
std::shared_ptr<const Picture> sampled_picture(const Model& model);

/// The nodes that cover a model whose only layer has a grid for vp. Their values come from `nodes`, which
/// has that grid's shape, or from the spline if it is null.
std::shared_ptr<const Picture> node_picture(const Model& model, std::shared_ptr<const Grid> nodes);

}  // namespace raytrace::model
