#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "base/stop.hpp"
#include "base/units.hpp"
#include "formats/grids/array.hpp"
#include "formats/key_error.hpp"
#include "formats/quantity.hpp"
#include "model/grid.hpp"

namespace raytrace::formats {

/// What the survey says of a grid file. Each value given overrides what the file says.
struct GridRequest {
  std::filesystem::path file;
  Quantity quantity = Quantity::vp;
  LengthUnit survey_units = LengthUnit::m;
  std::optional<std::string> format, dtype, endian, dataset, units;
  std::optional<std::int64_t> count_x, count_z, inline_number, crossline_number;
  std::optional<double> spacing_x, spacing_z, origin_x, origin_z;
  std::optional<bool> depth_fastest;  ///< axes: [x, z]
  const Array* array = nullptr;       ///< read in the place of a file; `file` is then what messages call it
  std::vector<double> coordinates_x, coordinates_z;    ///< of the array's nodes; or empty
  std::string coordinate_units_x, coordinate_units_z;  ///< empty for the survey's
  std::optional<double> resolution_x, resolution_z;    ///< to which the coordinates were rounded
  Log log;
};

struct GridFile {
  model::Grid grid;  ///< rising, even axes; lengths and velocities in the survey's units, density in kg/m3
  std::vector<std::filesystem::path> sources;  ///< every file that was read
};

/// Reads a grid in any supported format and logs what it found. Throws KeyError.
/// Zeros and NaNs pass through: whether they matter depends on the model's extent.
GridFile read_grid(const GridRequest& request);

/// Evaluates an expression in x and z at the nodes. Throws KeyError.
model::Grid sample_formula(const std::string& formula, const model::Axis& x, const model::Axis& z,
                           const StopRequest& stop);

}  // namespace raytrace::formats
