#include "store/layout_storage.hpp"

#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>

#include "base/text.hpp"
#include "store/hdf5_objects.hpp"

namespace raytrace::store {
namespace {

using hdf5::Handle;
using result::Column;
using result::Layout;
using result::Role;
using result::Type;

constexpr std::array<std::string_view, 8> role_names = {"constant", "by_shot", "offsets", "ends",
                                                        "slices",   "sum",     "scaled",  "derived"};

/// Small enough that the unused end of the last chunk hardly shows, and large enough that there are few:
/// HDF5 1.10 finds a chunk's address by walking through them all.
hsize_t rows_per_chunk(const Column& column) {
  constexpr std::int64_t usual_chunks = 64;  // so the last one wastes under 2%
  constexpr std::int64_t most_chunks = 4096;
  constexpr std::int64_t least_bytes = 16 << 10;
  constexpr std::int64_t most_usual_bytes = 4 << 20;
  constexpr std::int64_t most_bytes = 1 << 30;  // HDF5 allows 4 GB
  const std::int64_t row = column.row_bytes();
  const std::int64_t usual =
      std::clamp(std::max(column.likely_rows / usual_chunks, column.most_rows / most_chunks),
                 least_bytes / row, most_usual_bytes / row);
  const std::int64_t rows = std::clamp(column.likely_rows / most_chunks, usual, most_bytes / row);
  return std::bit_floor(static_cast<hsize_t>(std::max<std::int64_t>(rows, 1)));
}

void describe(hid_t dataset, const Column& column) {
  std::vector<std::string> axes;
  for (const result::Dimension& dimension : column.dimensions) axes.push_back(dimension.name);
  write_attribute(dataset, "units", column.units);
  write_attribute(dataset, "long_name", column.meaning);
  write_attribute(dataset, "axes", text::joined(axes, " "));
  write_attribute(dataset, "merge", std::string(role_names.at(static_cast<int>(column.role))));
  if (!column.key.empty()) write_attribute(dataset, "merge_key", column.key);
  if (!column.of.empty()) write_attribute(dataset, "merge_of", column.of);
  if (column.role == Role::scaled) write_attribute(dataset, "merge_factor", column.factor);
  if (column.role == Role::ends) write_attribute(dataset, "merge_width", column.width);
  if (column.flags.empty()) return;
  std::vector<std::uint8_t> values(column.flags.size());
  std::iota(values.begin(), values.end(), 0);
  write_attribute(dataset, "flag_values", H5T_NATIVE_UINT8, make_space({values.size()}), values.data());
  write_attribute(dataset, "flag_meanings", text::joined(column.flags, " "));
}

Handle create_column(hid_t file, const Column& column) {
  std::vector<hsize_t> sizes;
  for (const result::Dimension& dimension : column.dimensions) {
    sizes.push_back(std::max<std::int64_t>(dimension.size, 0));
  }
  const Handle creation = owned(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
  checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  if (column.grows()) {
    std::vector<hsize_t> chunk = sizes;
    chunk.front() = rows_per_chunk(column);
    checked(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
  }
  Handle dataset = create_dataset(file, column.path, native_type(column.type),
                                  make_space(sizes, column.grows()), creation);
  describe(dataset, column);
  return dataset;
}

/// Ties each axis of a dataset to the dimension scale that names it, as netCDF and xarray expect.
class Scales {
 public:
  Scales(hid_t file, const Layout& layout) : file_(file), layout_(layout) {}

  void attach(hid_t dataset, const std::string& path, unsigned axis, const std::string& dimension) {
    const std::string scale_path = coordinate_for(path, dimension).value_or(dimension);
    Handle& scale = scales_[scale_path];
    if (!scale.valid()) scale = layout_.find(scale_path) != nullptr ? mark(scale_path) : stand_in(dimension);
    if (scale_path != path) checked(H5DSattach_scale(dataset, scale, axis));
  }

 private:
  /// The column named as the dimension in the dataset's group, or in one above.
  std::optional<std::string> coordinate_for(const std::string& path, const std::string& dimension) const {
    for (std::string group = result::group_of(path); !group.empty(); group = result::group_of(group)) {
      if (const Column* column = layout_.find(group + "/" + dimension)) return column->path;
    }
    return std::nullopt;
  }

  Handle mark(const std::string& path) const {
    Handle scale = owned(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
    checked(H5DSset_scale(scale, result::leaf_of(path).c_str()));
    return scale;
  }

  /// A dimension with no coordinate, at the root. It stays empty: readers take the size of an unlimited
  /// dimension from the datasets that use it.
  Handle stand_in(const std::string& dimension) const {
    const Handle creation = owned(H5Pcreate(H5P_DATASET_CREATE));
    const hsize_t chunk = 1;
    checked(H5Pset_chunk(creation, 1, &chunk));
    Handle scale = create_dataset(file_, dimension, H5T_NATIVE_INT32, make_space({0}, true), creation);
    checked(H5DSset_scale(scale, "This is a netCDF dimension but not a netCDF variable.         0"));
    write_attribute(scale, "units", std::string("1"));
    return scale;
  }

  hid_t file_;
  const Layout& layout_;
  std::map<std::string, Handle> scales_;
};

Type type_of(hid_t stored) {
  const std::size_t size = H5Tget_size(stored);
  if (H5Tget_class(stored) == H5T_FLOAT) return size == 4 ? Type::f32 : Type::f64;
  return size == 1 ? Type::u8 : size == 2 ? Type::u16 : size == 4 ? Type::i32 : Type::i64;
}

void read_dataset(hid_t dataset, const std::string& path, Layout& layout) {
  const result::Attributes attributes = read_attributes(dataset);
  const auto text = [&](const char* name) { return result::value_of<std::string>(attributes, name); };
  const Handle type = owned(H5Dget_type(dataset));
  const auto* role = std::find(role_names.begin(), role_names.end(), text("merge"));
  if (role == role_names.end()) return;
  if (H5Tget_class(type) == H5T_STRING) {
    layout.texts.push_back({path, text("axes"), {}});
    return;
  }
  const std::vector<std::string> axes = result::split(text("axes"));
  const std::vector<hsize_t> sizes = sizes_of(dataset);
  if (sizes.empty() || axes.size() != sizes.size()) return;
  Column column = {.path = path,
                   .type = type_of(type),
                   .role = static_cast<Role>(role - role_names.begin()),
                   .units = text("units"),
                   .meaning = text("long_name"),
                   .of = text("merge_of"),
                   .key = text("merge_key"),
                   .factor = result::value_of(attributes, "merge_factor", 1.0),
                   .width = result::value_of<std::int64_t>(attributes, "merge_width"),
                   .flags = result::split(text("flag_meanings"))};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    column.dimensions.push_back({axes[axis], static_cast<std::int64_t>(sizes[axis])});
  }
  layout.columns.push_back(std::move(column));
}

void read_group(hid_t group, const std::string& prefix, int levels_left, Layout& layout) {
  layout.attributes.merge(read_attributes(group, prefix));
  for (const std::string& name : members_of(group)) {
    const Handle member(H5Oopen(group, name.c_str(), H5P_DEFAULT));
    if (!member.valid()) continue;  // a dangling link
    if (H5Iget_type(member) == H5I_DATASET) read_dataset(member, prefix + name, layout);
    if (H5Iget_type(member) == H5I_GROUP && levels_left > 0) {
      read_group(member, prefix + name + "/", levels_left - 1, layout);
    }
  }
}

}  // namespace

void create_layout(hid_t file, const Layout& layout) {
  // By path, so that h5diff finds a merged result's references in the same order as a single run's.
  std::map<std::string, Handle> datasets;
  for (const Column& column : layout.columns) datasets[column.path] = create_column(file, column);
  Scales scales(file, layout);
  for (const auto& [path, dataset] : datasets) {
    const std::vector<result::Dimension>& dimensions = layout.find(path)->dimensions;
    for (unsigned axis = 0; axis < dimensions.size(); ++axis)
      scales.attach(dataset, path, axis, dimensions[axis].name);
  }
  for (const result::Text& text : layout.texts) {
    const Handle dataset = write_text(file, text);
    write_attribute(dataset, "merge", std::string(role_names.front()));
    if (text.dimension.empty()) continue;
    write_attribute(dataset, "axes", text.dimension);
    scales.attach(dataset, text.path, 0, text.dimension);
  }
  write_attributes(file, layout.attributes);
}

Layout read_layout(hid_t file) {
  constexpr int deepest_group = 3;  // deeper than any of ours; a user's links may run in a circle
  Layout layout;
  read_group(owned(H5Gopen2(file, "/", H5P_DEFAULT)), "", deepest_group, layout);
  return layout;
}

}  // namespace raytrace::store
