#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "export/export.hpp"
#include "export/vtk_file.hpp"
#include "store/column_reader.hpp"

namespace raytrace::exports {
namespace {

using result::Column;
using result::Type;

/// x, z, and in 3-D y.
std::vector<const Column*> position_columns(const store::ResultFile& result, const std::string& paths) {
  std::vector<const Column*> columns = {result.layout().find(paths + "/x"),
                                        result.layout().find(paths + "/z")};
  if (is_3d(result)) columns.push_back(result.layout().find(paths + "/y"));
  if (std::ranges::count(columns, nullptr) == 0) return columns;
  throw InputError(fmt::format("{}: lines need {}; add them to output.paths.fields and trace again",
                               result.path().string(), is_3d(result) ? "x, y and z" : "both x and z"));
}

/// (x, y, -z), so that up is up. A 2-D model is the plane y = 0.
void add_line_points(VtkFile& vtk, const store::ResultFile& result,
                     const std::vector<const Column*>& columns) {
  store::ColumnReader x(result, *columns[0], Type::f64);
  store::ColumnReader z(result, *columns[1], Type::f64);
  std::optional<store::ColumnReader> y;
  if (is_3d(result)) y.emplace(result, *columns[2], Type::f64);
  const bool narrow =
      std::ranges::all_of(columns, [](const Column* column) { return column->type == Type::f32; });
  vtk.add<double>("Points", narrow ? Type::f32 : Type::f64, {columns[0]->rows(), 3}, [&](std::int64_t i) {
    if (i % 3 == 1) return y ? y->next<double>() : 0;
    return i % 3 == 0 ? x.next<double>() : -z.next<double>();
  });
}

void add_lines(VtkFile& vtk, const store::ResultFile& result, const Column& starts, std::int64_t points) {
  constexpr std::int64_t poly_line = 4;  // VTK_POLY_LINE
  store::ColumnReader start(result, starts, Type::i64);
  vtk.add<std::int64_t>("Offsets", Type::i64, {starts.rows() + 1}, [&](std::int64_t i) {
    return i < starts.rows() ? start.next<std::int64_t>() : points;
  });
  vtk.add<std::int64_t>("Connectivity", Type::i64, {points}, [](std::int64_t i) { return i; });
  vtk.add_sizes(points, starts.rows(), points, poly_line);
}

void add_line_data(VtkFile& vtk, const store::ResultFile& result, const std::string& group,
                   const Column& column) {
  store::ColumnReader reader(result, column, Type::f64);
  vtk.add<double>(group + "/" + result::leaf_of(column.path), column.type, {column.rows()},
                  [&](std::int64_t) { return reader.next<double>(); });
}

}  // namespace

void write_vtk_lines(const Context& context, const store::ResultFile& result, const std::string& paths,
                     const std::filesystem::path& file) {
  const std::vector<const Column*> positions = position_columns(result, paths);
  const std::string owner = owner_of_paths(paths);
  VtkFile::write(context, file, "UnstructuredGrid", [&](VtkFile& vtk) {
    add_line_points(vtk, result, positions);
    add_lines(vtk, result, result.column(owner + "/path_start"), positions.front()->rows());
    for (const Column* column : result.columns_in(paths)) {
      if (std::ranges::count(positions, column) == 0) add_line_data(vtk, result, "PointData", *column);
    }
    for (const char* name : {"/shot", "/receiver", "/phase", "/angle", "/azimuth", "/status", "/amplitude"}) {
      if (const Column* column = result.layout().find(owner + name))
        add_line_data(vtk, result, "CellData", *column);
    }
  });
}

}  // namespace raytrace::exports
