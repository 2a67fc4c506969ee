#pragma once

#include "survey/node.hpp"

namespace raytrace::survey {

/// Applies one --set KEY=VALUE. KEY is a path such as model.layers.1.vp or model.layers[1].vp, in which a
/// list's item may also go by its name. VALUE is YAML; null removes the key. Throws InputError.
void apply_override(Node& root, const std::string& assignment);

}  // namespace raytrace::survey
