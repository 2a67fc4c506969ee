#pragma once

#include "input/node.hpp"

namespace raytrace::input {

/// One YAML document. Throws InputError for bad syntax, a repeated key, a second document, or a size or
/// depth past the limits.
Node parse_yaml(const std::string& text, const std::shared_ptr<const Source>& source);

/// The same from a survey's file.
Node read_yaml(const std::filesystem::path& file);

}  // namespace raytrace::input
