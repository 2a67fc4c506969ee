#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/units.hpp"
#include "formats/quantity.hpp"

/// Units as files and people spell them.
namespace raytrace::formats {

/// "m", "Metres", "km", "feet", ...
std::optional<LengthUnit> parse_length_unit(std::string_view name);

inline double convert_length(double length, LengthUnit from, LengthUnit to) {
  return from == to ? length : length * metres_in(from) / metres_in(to);
}

/// How stored values become velocities or depths in the survey's units, or densities in kg/m3.
struct ValueUnit {
  enum class Law { proportional, slowness, squared_slowness };

  std::string name;
  Law law = Law::proportional;
  double factor = 1;

  void convert(std::span<double> values) const;
};

/// "km/s", "m s-1", "s^2/km^2", "g/cc", ...; nothing if it is no unit of this quantity.
std::optional<ValueUnit> parse_value_unit(std::string_view name, Quantity quantity, LengthUnit survey_units);

/// The unit in which the survey takes a quantity.
ValueUnit survey_value_unit(Quantity quantity, LengthUnit survey_units);

/// The usual units of a quantity, for a message.
std::string_view value_unit_choices(Quantity quantity);

}  // namespace raytrace::formats
