#pragma once

#include "input/node.hpp"

/// Changing one key of a survey's tree. A key is a path such as model.layers.1.vp or model.layers[1].vp, in
/// which a list's item may also go by its name. A null value removes the key. Both throw InputError.
namespace raytrace::input {

/// Returns the path as messages spell it: model.layers[1].vp.
std::string set_key(Node& root, std::string_view key, Node value);

/// Applies KEY=VALUE, where VALUE is YAML. Messages about it start with the front end's `label` for it.
void apply_override(Node& root, const std::string& assignment, const std::string& label);

}  // namespace raytrace::input
