#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/context.hpp"
#include "base/units.hpp"
#include "formats/grids/array.hpp"
#include "formats/key_error.hpp"
#include "formats/quantity.hpp"
#include "model/grid.hpp"
#include "model/to_map.hpp"

namespace raytrace::formats {

/// What the survey says of one of x, y and z.
struct AxisRequest {
  std::optional<std::int64_t> count;
  std::optional<double> spacing, origin;
  std::vector<double> coordinates;   ///< of an array's nodes; or empty
  std::string coordinate_units;      ///< empty for the survey's
  std::optional<double> resolution;  ///< to which the coordinates were rounded
};

/// What the survey says of a grid file. Each value given overrides what the file says. Directions are the
/// letters x, y and z, and an order of indices is a word of them.
struct GridRequest {
  std::filesystem::path file;
  Quantity quantity = Quantity::vp;
  double scale = 1;  ///< multiplies the values
  LengthUnit survey_units = LengthUnit::m;
  std::optional<std::string> format, dtype, endian, dataset, units;
  std::optional<std::int64_t> inline_number, crossline_number;
  AxisRequest x, y, z;
  std::optional<double> spacing;     ///< along every axis that has none of its own
  std::string axes;                  ///< "zx", "xyz", ...; or empty
  std::optional<bool> upward;        ///< whether a surface's values are elevations
  std::vector<std::string> columns;  ///< of a surface's table; or empty
  const Array* array = nullptr;      ///< read in the place of a file; `file` is then what messages call it
  Log log;

  AxisRequest& along(char direction) { return direction == 'x' ? x : direction == 'y' ? y : z; }
  const AxisRequest& along(char direction) const { return direction == 'x' ? x : direction == 'y' ? y : z; }
  std::optional<double> spacing_along(char direction) const {
    return along(direction).spacing ? along(direction).spacing : spacing;
  }
  bool is_surface() const { return quantity == Quantity::depth; }
  /// Whether any key speaks of a third axis.
  bool names_volume() const {
    return !is_surface() && (axes.size() == 3 || y.count || y.spacing || y.origin || !y.coordinates.empty());
  }
  /// Those of an array with so many indices, slowest first as a model::Grid holds them.
  std::string directions(std::size_t rank) const { return rank == 3 ? "xyz" : is_surface() ? "xy" : "xz"; }
  /// Those that the keys speak of.
  std::string directions() const { return directions(names_volume() ? 3 : 2); }
};

struct GridFile {
  /// Rising, even axes; lengths and velocities in the survey's units, density in kg/m3. It is a volume if the
  /// file's array is. A surface's `z` axis holds y.
  model::Grid grid;
  std::vector<std::filesystem::path> sources;  ///< every file that was read
  std::optional<model::ToMap> to_map;  ///< to the trace headers' coordinates, if a SEG-Y volume has them
};

/// Reads a section, a volume or a surface in any supported format and logs what it found. Throws KeyError.
/// Zeros and NaNs pass through: whether they matter depends on the model's extent.
GridFile read_grid(const GridRequest& request);

/// Evaluates an expression at the nodes, on all threads. `directions` ("xz", "xyz" or "xy") names the axes.
/// Throws KeyError.
model::Grid sample_formula(const std::string& formula, std::string_view directions,
                           const std::vector<model::Axis>& axes, const Context& context);

}  // namespace raytrace::formats
