#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/hdf5.hpp"
#include "result/layout.hpp"

/// Groups, attributes and strings in HDF5, in the terms of result::Layout.
namespace raytrace::store {

/// A failed HDF5 call. Whoever knows the file's name catches it and says more.
struct Hdf5Error : RunError {
  Hdf5Error() : RunError(hdf5::last_error()) {}
};

/// Passes on the value of an HDF5 call, unless it means failure.
template <class T>
T checked(T value) {
  if (value < 0) throw Hdf5Error();
  return value;
}

inline hdf5::Handle owned(hid_t id) { return hdf5::Handle(checked(id)); }

/// File access properties for every file that is written.
hdf5::Handle write_access();

hid_t native_type(result::Type type);

/// A scalar if there are no sizes.
hdf5::Handle make_space(const std::vector<hsize_t>& sizes, bool first_grows = false);
std::vector<hsize_t> sizes_of(hid_t dataset);

/// Opens a group, making it and its parents if need be. The empty path is the root.
hdf5::Handle require_group(hid_t file, const std::string& path);
std::vector<std::string> members_of(hid_t group);

/// Creates a dataset and any groups above it.
hdf5::Handle create_dataset(hid_t file, const std::string& path, hid_t type, hid_t space,
                            hid_t creation = H5P_DEFAULT);

/// These replace an attribute of the same name.
void write_attribute(hid_t object, const std::string& name, hid_t type, hid_t space, const void* data);
void write_attribute(hid_t object, const std::string& name, const result::Attribute& value);
void write_attributes(hid_t file, const result::Attributes& attributes);

/// The attributes that are numbers, lists of numbers or single strings, each under `prefix` and its name.
result::Attributes read_attributes(hid_t object, const std::string& prefix = {});

hdf5::Handle write_text(hid_t file, const result::Text& text);
std::vector<std::string> read_strings(hid_t dataset);

}  // namespace raytrace::store
