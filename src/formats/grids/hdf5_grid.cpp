#include <hdf5_hl.h>

#include "base/hdf5.hpp"
#include "base/text.hpp"
#include "formats/grids/labelled_array.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

using hdf5::Handle;
using SharedHandle = std::shared_ptr<const Handle>;

/// Empty unless it is a dataset of numbers.
std::vector<std::int64_t> counts_of(hid_t dataset) {
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  std::array<hsize_t, H5S_MAX_RANK> sides{};
  const int rank = H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset)), sides.data(), nullptr);
  if (rank < 0 || (kind != H5T_FLOAT && kind != H5T_INTEGER)) return {};
  return {sides.begin(), sides.begin() + rank};
}

bool stored_as_float(hid_t dataset, std::size_t bytes) {
  const Handle type(H5Dget_type(dataset));
  return H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == bytes;
}

/// Not valid unless it holds a single value.
Handle open_attribute(hid_t object, const char* name) {
  Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  return H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) == 1 ? std::move(attribute) : Handle();
}

std::string text_attribute(hid_t object, const char* name) {
  constexpr std::size_t longest = 4096;  // the attributes that are read hold a word or two
  const Handle attribute = open_attribute(object, name);
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Tget_size(type) > longest) return {};
  if (H5Tis_variable_str(type) <= 0) {
    std::array<char, longest + 1> fixed{};
    return H5Aread(attribute, type, fixed.data()) < 0 ? "" : fixed.data();
  }
  char* held = nullptr;
  std::string value = H5Aread(attribute, type, static_cast<void*>(&held)) < 0 || held == nullptr ? "" : held;
  H5free_memory(held);
  return value;
}

Attributes attributes_of(const SharedHandle& object) {
  const auto number = [=](const char* name) {
    double value = 0;
    return H5Aread(open_attribute(*object, name), H5T_NATIVE_DOUBLE, &value) < 0 ? std::nullopt
                                                                                 : std::optional(value);
  };
  return {[=](const char* name) { return text_attribute(*object, name); }, number};
}

/// Its label, and the coordinates of its first dimension scale.
Dimension hdf5_dimension(hid_t dataset, unsigned index) {
  constexpr std::size_t longest_name = 256;  // netCDF's limit; the library cuts a longer one
  std::array<char, longest_name> name{};
  H5DSget_label(dataset, index, name.data(), name.size());
  Dimension dimension{.name = name.data()};
  Handle first;
  const auto keep = [](hid_t, unsigned, hid_t found, void* kept) -> herr_t {
    *static_cast<Handle*>(kept) = Handle(H5Dopen2(found, ".", H5P_DEFAULT));
    return 1;
  };
  if (H5DSget_num_scales(dataset, index) > 0) H5DSiterate_scales(dataset, index, nullptr, keep, &first);
  const std::int64_t count = counts_of(dataset)[index];
  if (counts_of(first) != std::vector{count}) return dimension;

  const auto scale = std::make_shared<const Handle>(std::move(first));
  H5Iget_name(*scale, name.data(), name.size());
  if (dimension.name.empty()) dimension.name = std::filesystem::path(name.data()).filename();
  dimension.attributes = attributes_of(scale);
  dimension.float32 = stored_as_float(*scale, sizeof(float));
  if (H5Dget_storage_size(*scale) == 0) return dimension;  // netCDF-4's dimension without coordinates
  dimension.coordinates.resize(count);
  if (H5Dread(*scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, dimension.coordinates.data()) < 0)
    dimension.coordinates.clear();
  return dimension;
}

std::vector<std::string> list_sections(hid_t file) {
  std::vector<std::string> sections;
  const auto visit = [](hid_t group, const char* name, const H5L_info_t* link, void* found) -> herr_t {
    if (link->type == H5L_TYPE_HARD && is_section(counts_of(Handle(H5Dopen2(group, name, H5P_DEFAULT))))) {
      static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    }
    return 0;
  };
  H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &sections);
  return sections;
}

/// Refuses values kept in other files, which the library reads as zeros where those are missing or short.
std::vector<std::int64_t> chunk_of(hid_t dataset, const std::filesystem::path& file) {
  const Handle creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0) {
    refuse("dataset", file,
           "the dataset's values are kept in other files; name the one that holds them, or copy them into "
           "this one");
  }
  std::array<hsize_t, H5S_MAX_RANK> sides{};
  const int rank =
      H5Pget_layout(creation) == H5D_CHUNKED ? H5Pget_chunk(creation, H5S_MAX_RANK, sides.data()) : 0;
  return {sides.begin(), sides.begin() + std::max(rank, 0)};
}

/// Follows no link to another file.
SharedHandle open_dataset(hid_t file, const std::string& name) {
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_elink_cb(
      access,
      [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) -> herr_t {
        return -1;
      },
      nullptr);
  return std::make_shared<const Handle>(H5Dopen2(file, name.c_str(), access));
}

void read_box(hid_t dataset, const std::vector<hsize_t>& start, const std::vector<hsize_t>& counts,
              std::span<double> values, const std::filesystem::path& file) {
  const Handle stored(H5Dget_space(dataset));
  const Handle memory(H5Screate_simple(static_cast<int>(counts.size()), counts.data(), nullptr));
  if (H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr) < 0 ||
      H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, stored, H5P_DEFAULT, values.data()) < 0) {
    const std::string reason = hdf5::last_error();
    refuse("file", file, "its values cannot be read ({}); write it again, with gzip compression or none",
           reason);
  }
}

}  // namespace

bool written_by_netcdf(const std::filesystem::path& file) {
  hdf5::prepare();
  return H5Aexists(hdf5::open_for_reading(file), "_NCProperties") > 0;
}

StoredGrid open_hdf5(const GridRequest& request) {
  const BinaryFile bytes(request.file);
  hdf5::prepare();
  const Handle file = hdf5::open_for_reading(request.file);
  if (!file.valid())
    refuse("file", request.file, "cannot be opened as HDF5 ({}); copy it again if it was cut short",
           hdf5::last_error());
  LabelledArray array{.name =
                          request.dataset ? *request.dataset : choose_dataset(request, list_sections(file))};
  const SharedHandle dataset = open_dataset(file, array.name);  // which keeps the file open
  array.counts = counts_of(*dataset);
  if (!is_section(array.counts)) refuse_dataset(request, list_sections(file));
  array.chunk = chunk_of(*dataset, request.file);
  array.sample_bytes = static_cast<std::int64_t>(H5Tget_size(Handle(H5Dget_type(*dataset))));
  array.float64 = stored_as_float(*dataset, sizeof(double));
  array.attributes = attributes_of(dataset);
  array.dimension = [=](std::size_t index) { return hdf5_dimension(*dataset, static_cast<unsigned>(index)); };
  array.read = [=, path = request.file](const auto& start, const auto& counts, std::span<double> values) {
    read_box(*dataset, {start.begin(), start.end()}, {counts.begin(), counts.end()}, values, path);
  };
  return to_stored_grid(array, "HDF5", bytes);
}

}  // namespace raytrace::formats
