#include "store/hdf5_objects.hpp"

#include <algorithm>
#include <optional>
#include <type_traits>
#include <utility>

namespace raytrace::store {
namespace {

using hdf5::Handle;

Handle string_type() {
  Handle type = owned(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

template <class T>
hid_t number_type() {
  return std::is_integral_v<T> ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE;
}

struct AttributeWriter {
  hid_t object;
  const std::string& name;

  template <class T>
  void operator()(const T& number) const {
    write_attribute(object, name, number_type<T>(), make_space({}), &number);
  }
  template <class T>
  void operator()(const std::vector<T>& numbers) const {
    write_attribute(object, name, number_type<T>(), make_space({numbers.size()}), numbers.data());
  }
  void operator()(const result::Matrix& matrix) const {
    write_attribute(object, name, H5T_NATIVE_DOUBLE, make_space({matrix.rows(), matrix.columns}),
                    matrix.values.data());
  }
  void operator()(const std::string& text) const {
    const char* characters = text.c_str();
    write_attribute(object, name, string_type(), make_space({}), &characters);
  }
};

template <class T>
result::Attribute read_numbers(hid_t attribute, hid_t space) {
  std::vector<T> numbers(checked(H5Sget_simple_extent_npoints(space)));
  if (!numbers.empty()) checked(H5Aread(attribute, number_type<T>(), numbers.data()));
  if (H5Sget_simple_extent_type(space) == H5S_SCALAR) return numbers.front();
  if constexpr (std::is_floating_point_v<T>) {
    if (hsize_t sizes[2] = {}; H5Sget_simple_extent_ndims(space) == 2 && !numbers.empty()) {
      checked(H5Sget_simple_extent_dims(space, sizes, nullptr));
      return result::Matrix{sizes[1], std::move(numbers)};
    }
  }
  return numbers;
}

std::string take_string(char* characters) {
  std::string text = characters != nullptr ? characters : "";
  H5free_memory(characters);
  return text;
}

std::optional<result::Attribute> read_attribute(hid_t attribute) {
  const Handle type = owned(H5Aget_type(attribute));
  const Handle space = owned(H5Aget_space(attribute));
  if (H5Tget_class(type) == H5T_INTEGER) return read_numbers<std::int64_t>(attribute, space);
  if (H5Tget_class(type) == H5T_FLOAT) return read_numbers<double>(attribute, space);
  if (H5Tis_variable_str(type) <= 0 || H5Sget_simple_extent_npoints(space) != 1) return std::nullopt;
  char* characters = nullptr;
  checked(H5Aread(attribute, type, &characters));
  return take_string(characters);
}

template <class Info>
herr_t collect_name(hid_t /*object*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

Handle with_parents() {
  Handle links = owned(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  return links;
}

}  // namespace

Handle write_access() {
  constexpr hsize_t page = 4096;
  Handle access = hdf5::file_access();
  // The earliest format has no "open for writing" mark that a crash would leave set.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST));
  // A buffer would put off small writes until a handle's destructor, where their failure goes unseen.
  checked(H5Pset_sieve_buf_size(access, 0));
  // A large dataset starts on a page, and so is written in whole pages.
  checked(H5Pset_alignment(access, 16 * page, page));
  return access;
}

hid_t native_type(result::Type type) {
  const hid_t types[] = {H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
                         H5T_NATIVE_INT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(type)];
}

Handle make_space(const std::vector<hsize_t>& sizes, bool first_grows) {
  if (sizes.empty()) return owned(H5Screate(H5S_SCALAR));
  std::vector<hsize_t> limits = sizes;
  if (first_grows) limits.front() = H5S_UNLIMITED;
  return owned(H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), limits.data()));
}

std::vector<hsize_t> sizes_of(hid_t dataset) {
  const Handle space = owned(H5Dget_space(dataset));
  std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  return sizes;
}

Handle require_group(hid_t file, const std::string& path) {
  const std::string absolute = "/" + path;
  Handle group(H5Gopen2(file, absolute.c_str(), H5P_DEFAULT));
  if (group.valid()) return group;
  return owned(H5Gcreate2(file, absolute.c_str(), with_parents(), H5P_DEFAULT, H5P_DEFAULT));
}

std::vector<std::string> members_of(hid_t group) {
  std::vector<std::string> names;
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names));
  return names;
}

Handle create_dataset(hid_t file, const std::string& path, hid_t type, hid_t space, hid_t creation) {
  return owned(H5Dcreate2(file, path.c_str(), type, space, with_parents(), creation, H5P_DEFAULT));
}

void write_attribute(hid_t object, const std::string& name, hid_t type, hid_t space, const void* data) {
  if (checked(H5Aexists(object, name.c_str())) > 0) checked(H5Adelete(object, name.c_str()));
  const Handle attribute = owned(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  if (data != nullptr) checked(H5Awrite(attribute, type, data));
}

void write_attribute(hid_t object, const std::string& name, const result::Attribute& value) {
  std::visit(AttributeWriter{object, name}, value);
}

void write_attributes(hid_t file, const result::Attributes& attributes) {
  for (const auto& [path, value] : attributes) {
    write_attribute(require_group(file, result::group_of(path)), result::leaf_of(path), value);
  }
}

result::Attributes read_attributes(hid_t object, const std::string& prefix) {
  std::vector<std::string> names;
  checked(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect_name, &names));
  result::Attributes attributes;
  for (const std::string& name : names) {
    if (auto value = read_attribute(owned(H5Aopen(object, name.c_str(), H5P_DEFAULT)))) {
      attributes[prefix + name] = std::move(*value);
    }
  }
  return attributes;
}

Handle write_text(hid_t file, const result::Text& text) {
  std::vector<const char*> strings;
  strings.reserve(text.values.size());
  for (const std::string& value : text.values) strings.push_back(value.c_str());
  const Handle type = string_type();
  const Handle space = text.dimension.empty() ? make_space({}) : make_space({strings.size()});
  Handle dataset = create_dataset(file, text.path, type, space);
  if (!strings.empty()) checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, strings.data()));
  return dataset;
}

std::vector<std::string> read_strings(hid_t dataset) {
  std::vector<char*> raw(checked(H5Sget_simple_extent_npoints(owned(H5Dget_space(dataset)))));
  if (!raw.empty()) checked(H5Dread(dataset, string_type(), H5S_ALL, H5S_ALL, H5P_DEFAULT, raw.data()));
  std::vector<std::string> strings(raw.size());
  std::transform(raw.begin(), raw.end(), strings.begin(), take_string);
  return strings;
}

}  // namespace raytrace::store
