#include <fmt/core.h>

#include <algorithm>

#include "export/export.hpp"
#include "store/column_reader.hpp"
#include "store/hdf5_objects.hpp"
#include "store/staged_file.hpp"

namespace raytrace::exports {
namespace {

using hdf5::Handle;
using result::Column;
using result::Type;

/// An unstructured grid of poly-lines, which even ParaView 5.11 reads.
class VtkFile {
 public:
  VtkFile(const StopRequest& stop, const store::ResultFile& result, store::StagedFile& staged)
      : stop_(stop),
        result_(result),
        staged_(staged),
        file_(store::owned(
            H5Fcreate(staged.paths().partial.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, store::write_access()))) {
    const Handle root = store::require_group(file_, "VTKHDF");
    store::write_attribute(root, "Version", std::vector<std::int64_t>{1, 0});
    constexpr std::string_view kind = "UnstructuredGrid";  // of fixed length, with no terminator
    const Handle text = store::owned(H5Tcopy(H5T_C_S1));
    store::checked(H5Tset_size(text, kind.size()));
    store::checked(H5Tset_strpad(text, H5T_STR_NULLPAD));
    store::write_attribute(root, "Type", text, store::make_space({}), kind.data());
  }

  /// (x, 0, -z): up is up, and y is free for a third dimension.
  void add_points(const Column& x, const Column& z) {
    store::ColumnReader distance(result_, x, Type::f64);
    store::ColumnReader depth(result_, z, Type::f64);
    const Type type = x.type == Type::f32 && z.type == Type::f32 ? Type::f32 : Type::f64;
    add<double>("Points", type, {x.rows(), 3}, [&](std::int64_t i) {
      return i % 3 == 0 ? distance.next<double>() : i % 3 == 1 ? 0 : -depth.next<double>();
    });
    add_count("NumberOfPoints", x.rows());
  }

  void add_lines(const Column& starts, std::int64_t points) {
    constexpr std::int64_t poly_line = 4;
    store::ColumnReader start(result_, starts, Type::i64);
    add<std::int64_t>("Offsets", Type::i64, {starts.rows() + 1}, [&](std::int64_t i) {
      return i < starts.rows() ? start.next<std::int64_t>() : points;
    });
    add<std::int64_t>("Types", Type::u8, {starts.rows()}, [](std::int64_t) { return poly_line; });
    add<std::int64_t>("Connectivity", Type::i64, {points}, [](std::int64_t i) { return i; });
    add_count("NumberOfCells", starts.rows());
    add_count("NumberOfConnectivityIds", points);
  }

  void add_data(const std::string& group, const Column& column) {
    store::ColumnReader reader(result_, column, Type::f64);
    add<double>(group + "/" + result::leaf_of(column.path), column.type, {column.rows()},
                [&](std::int64_t) { return reader.next<double>(); });
  }

  void close() {
    store::checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
    if (!file_.close()) throw store::Hdf5Error();
  }

 private:
  void add_count(const std::string& name, std::int64_t count) {
    add<std::int64_t>(name, Type::i64, {1}, [count](std::int64_t) { return count; });
  }

  /// Streams a dataset whose values, counted across rows, come from `value` in order.
  template <class T, class Value>
  void add(const std::string& name, Type type, const std::vector<std::int64_t>& shape, const Value& value) {
    constexpr hsize_t batch_rows = 1 << 17;
    const std::vector<hsize_t> sizes(shape.begin(), shape.end());
    const Handle space = store::make_space(sizes);
    const Handle dataset = store::create_dataset(file_, "VTKHDF/" + name, store::native_type(type), space);
    const hsize_t width = sizes.size() == 1 ? 1 : sizes.back();
    std::int64_t index = 0;
    std::vector<T> values;
    for (hsize_t row = 0; row < sizes.front(); row += batch_rows) {
      stop_.throw_if_made();
      const hsize_t corner[] = {row, 0};
      std::vector<hsize_t> box = sizes;
      box.front() = std::min(batch_rows, sizes.front() - row);
      values.resize(box.front() * width);
      for (T& each : values) each = value(index++);
      store::checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, corner, nullptr, box.data(), nullptr));
      store::checked(H5Dwrite(dataset, store::native_type(store::type_for<T>()), store::make_space(box),
                              space, H5P_DEFAULT, values.data()));
      staged_.wrote(static_cast<std::int64_t>(values.size() * result::size_of(type)));
    }
  }

  const StopRequest& stop_;
  const store::ResultFile& result_;
  store::StagedFile& staged_;
  Handle file_;
};

}  // namespace

void write_vtk(const Context& context, const store::ResultFile& result, const std::string& paths,
               const std::filesystem::path& file) {
  const Column* x = result.layout().find(paths + "/x");
  const Column* z = result.layout().find(paths + "/z");
  if (x == nullptr || z == nullptr) {
    throw InputError(
        fmt::format("{}: lines need both x and z; add them to output.paths.fields and trace again",
                    result.path().string()));
  }
  const std::string owner = owner_of_paths(paths);
  store::StagedFile staged(context.log, file);
  try {
    VtkFile vtk(context.stop, result, staged);
    vtk.add_points(*x, *z);
    vtk.add_lines(result.column(owner + "/path_start"), x->rows());
    for (const Column* column : result.columns_in(paths)) {
      if (column != x && column != z) vtk.add_data("PointData", *column);
    }
    for (const char* name : {"/shot", "/receiver", "/phase", "/angle", "/status", "/amplitude"}) {
      if (const Column* column = result.layout().find(owner + name)) vtk.add_data("CellData", *column);
    }
    vtk.close();
  } catch (const store::Hdf5Error& error) {
    store::fail_to_write(file, error.what());
  }
  staged.publish();
}

}  // namespace raytrace::exports
