#pragma once

#include "survey/node.hpp"

namespace raytrace::survey {

/// One YAML document. Throws InputError for bad syntax, a repeated key, a second document, or a size or
/// depth past the limits.
Node parse_yaml(const std::string& text, const std::shared_ptr<const Source>& source);

}  // namespace raytrace::survey
