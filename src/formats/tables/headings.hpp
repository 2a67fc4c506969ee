#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"

/// What the names of columns and dimensions mean.
namespace raytrace::formats {

enum class Role { none, x, offset, y, z, name, shot, receiver, vp, vs, density, q };

struct Heading {
  std::string written;
  std::string name;  ///< lower-case letters and digits, without the unit
  std::string unit;  ///< from "X (km)", "x [km]", "x_km" or "x/km"; or empty
};

using Headings = std::vector<Heading>;

Heading parse_heading(std::string_view written);

/// Whether a heading can name that role: "Depth", "source_z" and "Elevation" can all be Role::z.
bool names(const Heading& heading, Role role);
bool any_names(const Headings& headings, Role role);

/// Whether it is an elevation, which is -z.
bool points_up(const Heading& heading);

/// The column that names the role best. Refuses two that name it equally well.
std::optional<std::size_t> find_column(const Headings& headings, Role role,
                                       const std::filesystem::path& file);

/// None if the heading states none. Refuses a unit that is no length.
std::optional<LengthUnit> length_unit_of(const Heading& heading, const std::filesystem::path& file);

}  // namespace raytrace::formats
