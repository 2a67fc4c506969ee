#pragma once

#include <nanobind/nanobind.h>

#include "input/node.hpp"

namespace raytrace::python {

/// The library's form of what tree.py makes. Its arrays are read in place, and kept alive by the nodes.
input::Node to_node(nanobind::handle tree);

}  // namespace raytrace::python
