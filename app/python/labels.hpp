#pragma once

#include <nanobind/nanobind.h>

namespace raytrace::python {

/// Lends labelled.py the reading of attributes and coordinates that netCDF and HDF5 files get.
void bind_labels(nanobind::module_& core);

}  // namespace raytrace::python
