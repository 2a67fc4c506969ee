#include "base/text.hpp"
#include "formats/grids/fortran_records.hpp"
#include "formats/grids/stored_grid.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

bool fills_shape(const GridRequest& request, std::int64_t bytes, const SampleType& type) {
  const std::vector<std::int64_t> shape = requested_shape(request);
  return !shape.empty() && count_nodes(shape) * static_cast<double>(type.bytes) == static_cast<double>(bytes);
}

/// Names the other precision if the size of the data points to it.
StoredGrid shape_bytes(const GridRequest& request, std::int64_t bytes, const SampleType& type) {
  for (const std::string_view name : {"float32", "float64"}) {
    if (fills_shape(request, bytes, type) || !fills_shape(request, bytes, *find_sample_type(name))) continue;
    refuse("dtype", request.file,
           "has {} bytes, which is {} values of {}, not of {}; set `dtype: {}` or correct `shape`", bytes,
           shape_text(requested_shape(request)), name, type.name, name);
  }
  if (bytes % type.bytes != 0) {
    refuse("file", request.file,
           "has {} bytes, which is no whole number of {} values; copy it again if it was cut short, or give "
           "its `format` or `dtype`",
           bytes, type.name);
  }
  return shape_list(request, bytes / type.bytes);
}

/// The markers tell the byte order.
StoredGrid open_records(const GridRequest& request, const std::shared_ptr<const BinaryFile>& file,
                        const FortranRecords& records) {
  const auto refuse_records = [&] {
    refuse(
        "file", request.file,
        "holds {} Fortran records, the first of {} bytes, and they are not the rows of the grid; write the "
        "array alone, as one record",
        records.count, records.length);
  };
  if (!records.equal) refuse_records();
  const Encoding encoding = choose_encoding(request, "float32", records.order);
  StoredGrid grid = shape_bytes(request, records.bytes, *encoding.type);
  const std::int64_t row_bytes = grid.axes.back().count * encoding.type->bytes;
  if (records.count > 1 && records.length % row_bytes != 0) refuse_records();
  grid.description = "raw, in " + text::counted(records.count, "Fortran record");
  stream_binary_pieces(grid, file, encoding, records.length,
                       [=](std::int64_t record) { return records.offset_of(record); });
  return grid;
}

}  // namespace

bool is_size_of_raw(const BinaryFile& file, const GridRequest& request) {
  const SampleType* type = find_sample_type(request.dtype.value_or("float32"));
  return type != nullptr && fills_shape(request, file.size(), *type);
}

StoredGrid open_raw(const GridRequest& request) {
  const auto file = std::make_shared<const BinaryFile>(request.file);
  // Whole numbers can pass for markers, so a file of just the right size is taken as it is.
  if (const auto records = is_size_of_raw(*file, request) ? std::nullopt : find_fortran_records(*file))
    return open_records(request, file, *records);
  const Encoding encoding = choose_encoding(request, "float32", std::endian::little);
  StoredGrid grid = shape_bytes(request, file->size(), *encoding.type);
  grid.description = "raw";
  stream_binary_array(grid, file, encoding, 0);
  return grid;
}

}  // namespace raytrace::formats
