#pragma once

#include "input/node.hpp"

/// What is kept of a survey's tree once it has been read.
namespace raytrace::input {

/// In a survey's file it counts as a space, so in a name or path it is written as an escape.
inline constexpr std::string_view no_break_space = "\xC2\xA0";

std::string to_yaml(const Node& root);
std::string fingerprint_of(const Node& root);

/// The shortest text that gives the number back, in a form that YAML 1.1 readers also take for one.
std::string spell(double number);

}  // namespace raytrace::input
