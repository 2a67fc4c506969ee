#include "formats/unit_names.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/text.hpp"

namespace raytrace::formats {
namespace {

using Law = ValueUnit::Law;

/// Lower case, with short words, and no blanks or signs of products and powers.
std::string plain_spelling(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> replacements[] = {
      {" per ", "/"}, {"kilo", "k"},  {"meters", "m"}, {"metres", "m"},  {"meter", "m"},
      {"metre", "m"}, {"feet", "ft"}, {"foot", "ft"},  {"seconds", "s"}, {"second", "s"},
      {"sec", "s"},   {"²", "2"},     {"³", "3"},      {"µ", "u"},       {" ", ""},
      {".", ""},      {"*", ""},      {"^", ""},       {"μ", "u"},       {"micro", "u"}};
  // The abbreviations of well logs.
  constexpr std::pair<std::string_view, std::string_view> whole_names[] = {
      {"f/s", "ft/s"},  {"us/f", "us/ft"}, {"uspf", "us/ft"}, {"k/m3", "kg/m3"},
      {"g/c3", "g/cc"}, {"gm/cc", "g/cc"}, {"gr/cc", "g/cc"}};
  constexpr std::size_t longest = 64;  // more than any unit spelled out
  std::string plain = text::lower(text::trim(name).substr(0, longest));
  for (const auto& [from, to] : replacements) plain = text::replaced(plain, from, to);
  for (const auto& [from, to] : whole_names) {
    if (plain == from) return std::string(to);
  }
  return plain;
}

struct KnownUnit {
  std::string_view name;
  std::string_view with_powers;  ///< the UDUNITS spelling
  double si = 1;                 ///< m/s or kg/m3 at a stored value of 1
  Law law = Law::proportional;
};

constexpr double foot = metres_in(LengthUnit::ft);
constexpr KnownUnit velocity_units[] = {{"m/s", "ms-1", 1},
                                        {"km/s", "kms-1", 1000},
                                        {"ft/s", "fts-1", foot},
                                        {"s/m", "sm-1", 1, Law::slowness},
                                        {"s/km", "skm-1", 1000, Law::slowness},
                                        {"s/ft", "sft-1", foot, Law::slowness},
                                        {"us/m", "usm-1", 1e6, Law::slowness},
                                        {"us/ft", "usft-1", 1e6 * foot, Law::slowness},
                                        {"s2/m2", "s2m-2", 1, Law::squared_slowness},
                                        {"s2/km2", "s2km-2", 1000, Law::squared_slowness}};
constexpr KnownUnit density_units[] = {
    {"kg/m3", "kgm-3", 1}, {"g/cm3", "gcm-3", 1000}, {"g/cc", "g/cc", 1000}};

std::optional<ValueUnit> parse_unit_of_anisotropy(const std::string& plain, Quantity quantity) {
  if (is_thomsen(quantity)) {
    if (plain == "%" || plain == "percent") return ValueUnit{"%", Law::proportional, 0.01};
    return plain == "1" ? std::optional(ValueUnit{"1"}) : std::nullopt;
  }
  if (plain == "rad" || plain == "radian" || plain == "radians")
    return ValueUnit{"rad", Law::proportional, 180 / std::numbers::pi};
  const bool in_degrees = plain == "deg" || plain == "degree" || plain == "degrees" || plain == "°";
  return in_degrees ? std::optional(ValueUnit{"deg"}) : std::nullopt;
}

}  // namespace

std::optional<LengthUnit> parse_length_unit(std::string_view name) {
  const std::string plain = plain_spelling(name);
  for (const LengthUnit unit : {LengthUnit::m, LengthUnit::km, LengthUnit::ft}) {
    if (plain == name_of(unit)) return unit;
  }
  return std::nullopt;
}

void ValueUnit::convert(std::span<double> values) const {
  if (law == Law::squared_slowness) {
    for (double& value : values) value = factor / std::sqrt(value);
  } else if (law == Law::slowness) {
    for (double& value : values) value = factor / value;
  } else if (factor != 1) {
    for (double& value : values) value *= factor;
  }
}

std::optional<ValueUnit> parse_value_unit(std::string_view name, Quantity quantity, LengthUnit survey_units) {
  if (quantity == Quantity::q) return name == "1" ? std::optional(ValueUnit{"1"}) : std::nullopt;
  if (is_anisotropy(quantity)) return parse_unit_of_anisotropy(plain_spelling(name), quantity);
  if (quantity == Quantity::depth) {
    const std::optional<LengthUnit> unit = parse_length_unit(name);
    if (!unit) return std::nullopt;
    return ValueUnit{std::string(name_of(*unit)), Law::proportional, convert_length(1, *unit, survey_units)};
  }
  const bool density = quantity == Quantity::density;
  const std::string plain = plain_spelling(name);
  for (const KnownUnit& unit : density ? std::span<const KnownUnit>(density_units) : velocity_units) {
    if (plain != unit.name && plain != unit.with_powers) continue;
    return ValueUnit{std::string(unit.name), unit.law, density ? unit.si : unit.si / metres_in(survey_units)};
  }
  return std::nullopt;
}

ValueUnit survey_value_unit(Quantity quantity, LengthUnit survey_units) {
  if (quantity == Quantity::q || is_thomsen(quantity)) return {"1"};
  if (is_angle(quantity)) return {"deg"};
  if (quantity == Quantity::depth) return {std::string(name_of(survey_units))};
  return {quantity == Quantity::density ? "kg/m3" : std::string(name_of(survey_units)) + "/s"};
}

std::string_view value_unit_choices(Quantity quantity) {
  if (quantity == Quantity::q) return "1, as q has no unit";
  if (is_anisotropy(quantity)) return is_angle(quantity) ? "deg or rad" : "1 or percent";
  if (quantity == Quantity::depth) return "m, km or ft";
  return quantity == Quantity::density ? "kg/m3 or g/cm3"
                                       : "m/s, km/s, ft/s, s/m, s/km, us/m, us/ft or s2/km2";
}

}  // namespace raytrace::formats
