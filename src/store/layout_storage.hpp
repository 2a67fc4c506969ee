#pragma once

#include "base/hdf5.hpp"
#include "result/layout.hpp"

/// A layout as HDF5 objects, and back. A result describes itself, so merging needs no survey.
namespace raytrace::store {

/// Creates every dataset, with its attributes and named dimensions. Strings are written; numbers only get
/// their room, which is left untouched.
void create_layout(hid_t file, const result::Layout& layout);

/// The columns that a file holds, with their present sizes and no `read_row`; its groups' attributes; and
/// its texts, without their values. Datasets that a user added are left out.
result::Layout read_layout(hid_t file);

}  // namespace raytrace::store
