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

/// Whether it is a latitude or a longitude.
bool is_geographic(const Heading& heading);
/// Whether it is a position, be it one that we cannot use, such as a longitude.
bool is_coordinate(const Heading& heading);
/// Whether it is a position, a time or a height, or names any role.
bool is_known(const Heading& heading);

/// The columns that name the role best.
std::vector<std::size_t> find_columns(const Headings& headings, Role role);

/// The one that does. Refuses two that name it equally well, and offers the survey's `key` if there is one.
std::optional<std::size_t> find_column(const Headings& headings, Role role, const std::filesystem::path& file,
                                       std::string_view key = "columns");

/// "x, z, name", for a message.
std::string listed(const Headings& headings);

/// None if the heading states none. Refuses a unit that is no length.
std::optional<LengthUnit> length_unit_of(const Heading& heading, const std::filesystem::path& file);

}  // namespace raytrace::formats
