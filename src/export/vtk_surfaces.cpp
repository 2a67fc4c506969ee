#include <algorithm>
#include <array>
#include <cmath>

#include "export/export.hpp"
#include "export/vtk_file.hpp"

namespace raytrace::exports {
namespace {

/// The surfaces of a result as quadrilaterals. A surface has at most 400 x 400 of them, so all are held.
struct Quadrilaterals {
  std::vector<double> points;  ///< (x, y, -z)
  std::vector<std::int64_t> corners;
  /// Of each cell: its surface's number, or -1 if that is of the other kind.
  std::vector<std::int64_t> interface, reflector;

  std::int64_t point_count() const { return std::ssize(points) / 3; }

  /// The cells at whose corners `z` (x, y) has values, and which somewhere lie above `hidden_from`.
  void add_surface(const std::vector<double>& x, const std::vector<double>& y, const std::vector<double>& z,
                   double hidden_from) {
    std::vector<std::int64_t> numbers(z.size(), -1);
    const std::size_t ny = y.size();
    for (std::size_t node = 0; node + ny + 1 < z.size(); ++node) {
      if (node % ny == ny - 1) continue;
      const std::array<std::size_t, 4> cell = {node, node + ny, node + ny + 1, node + 1};
      if (std::ranges::any_of(cell, [&](std::size_t i) { return std::isnan(z[i]); }) ||
          std::ranges::all_of(cell, [&](std::size_t i) { return z[i] >= hidden_from; })) {
        continue;
      }
      for (const std::size_t i : cell) {
        if (numbers[i] < 0) {
          numbers[i] = point_count();
          points.insert(points.end(), {x[i / ny], y[i % ny], -z[i]});
        }
        corners.push_back(numbers[i]);
      }
    }
  }

  void add_group(const store::ResultFile& result, const std::string& group) {
    const result::Column* depths = result.layout().find(group + "/z");
    if (depths == nullptr) return;
    const auto x = result.read_all<double>(group + "/x"), y = result.read_all<double>(group + "/y");
    const auto extent = result::value_of<std::vector<double>>(result.layout().attributes, "extent");
    const std::int64_t nodes = depths->row_values();
    if (nodes != std::ssize(x) * std::ssize(y) || extent.empty())
      result.fail_as_damaged("/" + depths->path + " has the wrong shape");
    const bool tops = group.ends_with("interfaces");
    for (std::int64_t row = 0; row < depths->rows(); ++row) {
      // A top below the model is stored as its bottom edge.
      add_surface(x, y, result.read<double>(*depths, row * nodes, nodes), tops ? extent.back() : HUGE_VAL);
      interface.resize(corners.size() / 4, tops ? row : -1);
      reflector.resize(corners.size() / 4, tops ? -1 : row);
    }
  }
};

}  // namespace

void write_vtk_surfaces(const Context& context, const store::ResultFile& result,
                        const std::filesystem::path& file) {
  using result::Type;
  constexpr std::int64_t quadrilateral = 9;  // VTK_QUAD
  Quadrilaterals mesh;
  mesh.add_group(result, "model/interfaces");
  mesh.add_group(result, "model/reflectors");
  const std::int64_t points = mesh.point_count(), cells = std::ssize(mesh.interface);
  VtkFile::write(context, file, "UnstructuredGrid", [&](VtkFile& vtk) {
    const auto add_list = [&](const char* name, Type type, const std::vector<std::int64_t>& values) {
      vtk.add<std::int64_t>(name, type, {std::ssize(values)}, [&](std::int64_t i) { return values[i]; });
    };
    vtk.add_sizes(points, cells, 4 * cells, quadrilateral);
    vtk.add<double>("Points", Type::f64, {points, 3}, [&](std::int64_t i) { return mesh.points[i]; });
    vtk.add<std::int64_t>("Offsets", Type::i64, {cells + 1}, [](std::int64_t i) { return 4 * i; });
    add_list("Connectivity", Type::i64, mesh.corners);
    add_list("CellData/interface", Type::i32, mesh.interface);
    add_list("CellData/reflector", Type::i32, mesh.reflector);
    vtk.add<double>("PointData/depth", Type::f64, {points},
                    [&](std::int64_t i) { return -mesh.points[3 * i + 2]; });
    vtk.set_scalars("depth");
  });
}

}  // namespace raytrace::exports
