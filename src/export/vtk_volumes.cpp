#include <fmt/core.h>

#include <algorithm>

#include "export/even_axis.hpp"
#include "export/export.hpp"
#include "export/vtk_file.hpp"

namespace raytrace::exports {
namespace {

using result::Column;

/// The nodes of a group as VTK's image data: x fastest, and z upward from the deepest.
///
/// Older readers misread an image with one node along x or y. Such an axis, as y is in 2-D, gets a second
/// node with the same values, very close by.
class Image {
 public:
  Image(const store::ResultFile& result, const std::string& group)
      : result_(result),
        x_(require_even_axis(result, group, "x", "VTK")),
        y_(is_3d(result) ? require_even_axis(result, group, "y", "VTK") : model::Axis{.count = 1}),
        z_(require_even_axis(result, group, "z", "VTK")) {}

  void describe(VtkFile& vtk) const {
    constexpr double thickness_per_size = 1e-4;  // too thin to see, and yet more than float32's rounding
    const double size = std::max({x_.last() - x_.origin, y_.last() - y_.origin, z_.last() - z_.origin});
    const auto spacing = [&](const model::Axis& axis) {
      return axis.count > 1 ? axis.spacing : thickness_per_size * (size > 0 ? size : 1);
    };
    vtk.set("WholeExtent", std::vector<std::int64_t>{0, nodes(x_) - 1, 0, nodes(y_) - 1, 0, nodes(z_) - 1});
    vtk.set("Origin", std::vector<double>{x_.origin, y_.origin, -z_.last()});
    vtk.set("Spacing", std::vector<double>{spacing(x_), spacing(y_), spacing(z_)});
    vtk.set("Direction", std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1});
  }

  /// Copies the `number`th volume of a column. Slabs across y are long runs both in the result and in VTK.
  void add(VtkFile& vtk, const std::string& name, const Column& column, std::int64_t number) const {
    constexpr std::int64_t slab_values = 1 << 22;
    const std::int64_t nx = nodes(x_), ny = nodes(y_), nz = nodes(z_);
    const std::int64_t most_rows = std::max<std::int64_t>(slab_values / (nx * nz), 1);
    const hdf5::Handle dataset = vtk.create("PointData/" + name, column.type, sizes({nz, ny, nx}));
    for (std::int64_t first = 0; first < ny;) {
      const std::int64_t row = std::min(first, y_.count - 1), rows = std::min(most_rows, y_.count - row);
      std::vector<double> slab(nz * rows * nx);
      for (std::int64_t ix = 0; ix < nx; ++ix) {
        const std::int64_t plane = number * x_.count + std::min(ix, x_.count - 1);
        const auto values =
            result_.read<double>(column, (plane * y_.count + row) * z_.count, rows * z_.count);
        for (std::int64_t iy = 0; iy < rows; ++iy) {
          for (std::int64_t up = 0; up < nz; ++up)
            slab[(up * rows + iy) * nx + ix] =
                values[iy * z_.count + std::max<std::int64_t>(z_.count - 1 - up, 0)];
        }
      }
      vtk.put(dataset, sizes({0, first, 0}), sizes({nz, rows, nx}), slab);
      first += rows;
    }
  }

 private:
  static std::int64_t nodes(const model::Axis& axis) { return std::max<std::int64_t>(axis.count, 2); }
  static std::vector<hsize_t> sizes(std::initializer_list<std::int64_t> counts) {
    return {counts.begin(), counts.end()};
  }

  const store::ResultFile& result_;
  model::Axis x_, y_, z_;
};

/// A name for each volume of a column. A phase goes by its number, as its name may be any text.
std::vector<std::string> volume_names(const store::ResultFile& result, const Column& column) {
  const std::string field = result::leaf_of(column.path);
  if (!column.path.starts_with("tables/")) return {field};
  const std::int64_t phases = result.column("tables/phase").rows();
  std::vector<std::string> names;
  for (const std::int64_t shot : result.read_all<std::int64_t>("tables/shot")) {
    for (std::int64_t phase = 0; phase < phases; ++phase)
      names.push_back(
          fmt::format("{}_shot{}{}", field, shot, phases > 1 ? fmt::format("_phase{}", phase) : ""));
  }
  if (names.empty()) throw InputError(result.path().string() + " is a shard with no shots; export another");
  return names;
}

}  // namespace

void write_vtk_volumes(const Context& context, const store::ResultFile& result,
                       const std::vector<const Column*>& columns, const std::filesystem::path& file) {
  const std::string& path = columns.front()->path;
  const Image image(result, path.substr(0, path.find('/')));
  const std::string active = volume_names(result, *columns.front()).front();
  VtkFile::write(context, file, "ImageData", [&](VtkFile& vtk) {
    image.describe(vtk);
    for (const Column* column : columns) {
      std::int64_t number = 0;
      for (const std::string& name : volume_names(result, *column)) image.add(vtk, name, *column, number++);
    }
    vtk.set_scalars(active);
  });
}

}  // namespace raytrace::exports
