#pragma once

#include <nanobind/nanobind.h>

#include "result/memory_sink.hpp"

namespace raytrace::python {

/// The columns, texts and attributes of a result, as _core.pyi lists them. NumPy takes over each column's
/// memory, so nothing is copied and an array lives on without the others.
nanobind::tuple to_python(result::MemoryResult result);

}  // namespace raytrace::python
