#pragma once

#include <cstddef>
#include <string_view>

namespace raytrace::input {

/// Whether the YAML scalar that starts at byte `start` opens a quote and runs over the lines below for want
/// of a closing one. yaml-cpp takes the end of the text for that, or a quote on any later line.
bool lacks_closing_quote(std::string_view yaml, std::size_t start);

}  // namespace raytrace::input
