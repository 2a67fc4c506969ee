#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "store/hdf5_objects.hpp"
#include "store/result_file.hpp"
#include "store/staged_file.hpp"

namespace raytrace::exports {

/// A VTKHDF file of version 1.0, which even ParaView 5.11 reads. Names are relative to its group VTKHDF.
class VtkFile {
 public:
  /// Has `fill` write a file of that VTK type, which then appears whole.
  static void write(const Context& context, const std::filesystem::path& file, std::string_view type,
                    const std::function<void(VtkFile&)>& fill);

  void set(const std::string& attribute, const result::Attribute& value);
  /// The array of PointData that filters take unless told otherwise.
  void set_scalars(const std::string& name);
  hdf5::Handle create(const std::string& name, result::Type type, const std::vector<hsize_t>& sizes);

  /// Writes a box of a dataset.
  template <class T>
  void put(hid_t dataset, const std::vector<hsize_t>& corner, const std::vector<hsize_t>& box,
           const std::vector<T>& values) {
    put(dataset, corner, box, store::type_for<T>(), std::as_bytes(std::span(values)));
  }

  /// Streams a list or a matrix whose values, counted across rows, come from `value` in order.
  template <class T, class Value>
  void add(const std::string& name, result::Type type, const std::vector<std::int64_t>& shape,
           const Value& value) {
    constexpr hsize_t batch_rows = 1 << 17;
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    const hdf5::Handle dataset = create(name, type, sizes);
    const hsize_t width = sizes.size() == 1 ? 1 : sizes.back();
    std::int64_t index = 0;
    std::vector<T> values;
    for (hsize_t row = 0; row < sizes.front(); row += batch_rows) {
      std::vector<hsize_t> box = sizes;
      box.front() = std::min(batch_rows, sizes.front() - row);
      values.resize(box.front() * width);
      for (T& each : values) each = value(index++);
      put(dataset, {row, 0}, box, values);
    }
  }

  /// The sizes of an unstructured grid, and the VTK type that all its cells have.
  void add_sizes(std::int64_t points, std::int64_t cells, std::int64_t corners, std::int64_t cell_type);

 private:
  VtkFile(const StopRequest& stop, store::StagedFile& staged);
  void put(hid_t dataset, const std::vector<hsize_t>& corner, const std::vector<hsize_t>& box,
           result::Type type, std::span<const std::byte> values);

  const StopRequest& stop_;
  store::StagedFile& staged_;
  hdf5::Handle file_;
};

}  // namespace raytrace::exports
