#pragma once

#include "input/node.hpp"

/// What is kept of a survey's tree once it has been read.
namespace raytrace::input {

std::string to_yaml(const Node& root);
std::string fingerprint_of(const Node& root);

/// The shortest text that gives the number back, in a form that YAML 1.1 readers also take for one.
std::string spell(double number);

}  // namespace raytrace::input
