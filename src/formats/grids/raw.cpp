#include "formats/grids/stored_grid.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

/// Names the other precision if the file's size points to it.
void refuse_other_precision(const GridRequest& request, const BinaryFile& file, const SampleType& type) {
  if (!request.count_x || !request.count_z) return;
  const double nodes = static_cast<double>(*request.count_x) * static_cast<double>(*request.count_z);
  for (const std::string_view name : {"float32", "float64"}) {
    const std::int64_t bytes = find_sample_type(name)->bytes;
    if (bytes == type.bytes || static_cast<double>(file.size()) != nodes * static_cast<double>(bytes))
      continue;
    refuse("dtype", file.path(),
           "has {} bytes, which is {} x {} values of {}, not of {}; set `dtype: {}` or "
           "correct `shape`",
           file.size(), *request.count_x, *request.count_z, name, type.name, name);
  }
}

}  // namespace

StoredGrid open_raw(const GridRequest& request) {
  const auto file = std::make_shared<const BinaryFile>(request.file);
  const Encoding encoding = choose_encoding(request, "float32", std::endian::little);
  refuse_other_precision(request, *file, *encoding.type);
  if (file->size() % encoding.type->bytes != 0) {
    refuse("file", request.file,
           "has {} bytes, which is no whole number of {} values; copy it again if it was cut short, or give "
           "its `format` or `dtype`",
           file->size(), encoding.type->name);
  }
  StoredGrid grid = shape_list(request, file->size() / encoding.type->bytes);
  grid.description = "raw";
  stream_binary_array(grid, file, encoding, 0);
  return grid;
}

}  // namespace raytrace::formats
