#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/key_error.hpp"

/// TauP's 1-D earth models, as written: km, km/s and g/cm3.
namespace raytrace::formats {

enum class EarthFormat { tvel, nd };

struct EarthRow {
  double depth = 0;
  double vp = 0;                  ///< positive
  double vs = 0;                  ///< 0 in a fluid; less than vp
  std::optional<double> density;  ///< positive; in every row or in none, as are qp and qs
  std::optional<double> qp, qs;   ///< not negative; PREM gives a fluid a qs of 0
  std::string name;               ///< of the discontinuity that this row lies just below, if it has one
  std::int64_t line = 0;          ///< from 1
};

/// At least two rows, whose depths never fall and do not all agree. A repeated depth is an interface; none
/// comes three times. A named row may also be the first, or one whose depth is not repeated.
/// Names are distinct and as written ("mantle", "outer-core"). Throws KeyError.
std::vector<EarthRow> read_earth_table(const std::filesystem::path& file, EarthFormat format);

}  // namespace raytrace::formats
