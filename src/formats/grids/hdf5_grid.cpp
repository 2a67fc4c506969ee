#include <hdf5_hl.h>

#include <algorithm>

#include "base/hdf5.hpp"
#include "base/text.hpp"
#include "formats/grids/datasets.hpp"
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

NumberType number_type(hid_t type) {
  using Kind = NumberType::Kind;
  return {H5Tget_class(type) != H5T_INTEGER   ? Kind::floating
          : H5Tget_sign(type) == H5T_SGN_NONE ? Kind::unsigned_integer
                                              : Kind::signed_integer,
          static_cast<std::int64_t>(H5Tget_size(type))};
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

NumberAttribute number_attribute(hid_t object, const char* name) {
  constexpr hssize_t most = 1000;  // the attributes that are read hold a few
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)));
  if (count < 1 || count > most) return {};
  std::vector<double> values(count);
  if (H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) < 0) return {};
  return {values, number_type(Handle(H5Aget_type(attribute))).floating()};
}

Attributes attributes_of(const SharedHandle& dataset) {
  return {number_type(Handle(H5Dget_type(*dataset))),
          [=](const char* name) { return text_attribute(*dataset, name); },
          [=](const char* name) { return number_attribute(*dataset, name); }};
}

constexpr std::size_t longest_hdf5_name = 256;  // netCDF's limit; the library cuts a longer one

void refuse_any_missing_filter(hid_t dataset, const std::filesystem::path& file) {
  const Handle creation(H5Dget_create_plist(dataset));
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    std::array<char, longest_hdf5_name> name{};
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, i, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    refuse("file", file,
           "is compressed with filter {} ({}), which this HDF5 library lacks; write it again with gzip "
           "compression or none, or set HDF5_PLUGIN_PATH to a folder that holds the filter's plugin",
           filter, text::excerpt(name[0] == '\0' ? "unnamed" : name.data()));
  }
}

[[noreturn]] void refuse_failed_read(hid_t dataset, const std::filesystem::path& file) {
  const std::string reason = hdf5::last_error();
  refuse_any_missing_filter(dataset, file);
  refuse("file", file, "its values cannot be read ({}); copy or write it again", reason);
}

/// Its label, and the coordinates of its first dimension scale.
Dimension hdf5_dimension(hid_t dataset, unsigned index, const std::filesystem::path& file) {
  std::array<char, longest_hdf5_name> name{};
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
  if (H5Dget_storage_size(*scale) == 0) return dimension;  // netCDF-4's dimension without coordinates
  dimension.coordinates.resize(count);
  if (H5Dread(*scale, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, dimension.coordinates.data()) < 0)
    refuse_failed_read(*scale, file);
  return dimension;
}

/// The paths of the file's own groups and datasets.
std::vector<std::string> list_links(hid_t file) {
  std::vector<std::string> names;
  const auto visit = [](hid_t, const char* name, const H5L_info_t* link, void* found) -> herr_t {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &names);
  return names;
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
      H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, stored, H5P_DEFAULT, values.data()) < 0)
    refuse_failed_read(dataset, file);
}

Handle open_hdf5_file(const std::filesystem::path& path) {
  Handle file = hdf5::open_for_reading(path);
  if (file.valid()) return file;
  const std::string reason = hdf5::last_error();
  // The newest format marks this in the file itself, whatever the locks.
  if (reason.find("open for write") != std::string::npos) {
    refuse(
        "file", path,
        "is marked as being written; close it in the program that has it open, or if that has ended, clear "
        "the mark with h5clear");
  }
  refuse("file", path, "cannot be opened as HDF5 ({}); copy it again if it was cut short", reason);
}

/// MATLAB keeps the contents of cells and objects under names that start with #, and text as numbers.
bool is_matlab_matrix(hid_t file, const std::string& name) {
  const std::string kind = text_attribute(*open_dataset(file, name), "MATLAB_class");
  return !name.starts_with('#') && kind != "char" && kind != "logical";
}

/// As `dataset` names them. MATLAB's structs are groups.
std::vector<Dataset> list_arrays(hid_t file, bool matlab, const std::filesystem::path& path) {
  std::vector<Dataset> arrays;
  for (const std::string& link : list_links(file)) {
    Dataset array{link, counts_of(*open_dataset(file, link)), [=](std::size_t index) {
                    return hdf5_dimension(*open_dataset(file, link), static_cast<unsigned>(index), path);
                  }};
    if (!is_grid(array.counts) || (matlab && !is_matlab_matrix(file, link))) continue;
    if (matlab) std::ranges::replace(array.name, '/', '.');
    arrays.push_back(std::move(array));
  }
  return arrays;
}

StoredGrid open_hdf5_array(const GridRequest& request, bool matlab) {
  const BinaryFile bytes(request.file);
  const Handle file = open_hdf5_file(request.file);
  LabelledArray array{.name = request.dataset
                                  ? *request.dataset
                                  : choose_dataset(request, list_arrays(file, matlab, request.file))};
  std::string link = array.name;
  if (matlab) std::replace(link.begin(), link.end(), '.', '/');
  const SharedHandle dataset = open_dataset(file, link);  // which keeps the file open
  array.counts = counts_of(*dataset);
  if (!is_grid(array.counts)) refuse_dataset(request, list_arrays(file, matlab, request.file));
  array.chunk = chunk_of(*dataset, request.file);
  array.attributes = attributes_of(dataset);
  array.dimension = [=, path = request.file](std::size_t index) {
    return hdf5_dimension(*dataset, static_cast<unsigned>(index), path);
  };
  array.read = [=, path = request.file](const auto& start, const auto& counts, std::span<double> values) {
    read_box(*dataset, {start.begin(), start.end()}, {counts.begin(), counts.end()}, values, path);
  };
  StoredGrid grid = to_stored_grid(array, matlab ? "MATLAB 7.3" : "HDF5", bytes, request);
  grid.fortran_order = matlab;
  return grid;
}

}  // namespace

bool written_by_netcdf(const std::filesystem::path& file) {
  hdf5::prepare();
  return H5Aexists(hdf5::open_for_reading(file), "_NCProperties") > 0;
}

void refuse_missing_filter(const std::filesystem::path& path) {
  const Handle file = hdf5::open_for_reading(path);
  for (const std::string& name : list_links(file)) refuse_any_missing_filter(*open_dataset(file, name), path);
}

void check_hdf5_opens(const std::filesystem::path& file) { open_hdf5_file(file); }

StoredGrid open_hdf5(const GridRequest& request) { return open_hdf5_array(request, false); }

StoredGrid open_matlab_hdf5(const GridRequest& request) { return open_hdf5_array(request, true); }

}  // namespace raytrace::formats
