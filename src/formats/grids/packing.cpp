#include "formats/grids/packing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "base/text.hpp"

namespace raytrace::formats {
namespace {

/// Some writers give a number as text.
NumberAttribute numbers_of(const Attributes& attributes, const char* name) {
  const std::optional<double> written = text::parse_number(attributes.word(name));
  return written ? NumberAttribute{{*written}} : attributes.numbers(name);
}

double number_or(const Attributes& attributes, const char* name, double otherwise) {
  const std::vector<double> values = numbers_of(attributes, name).values;
  return values.size() == 1 ? values[0] : otherwise;
}

/// An attribute is often a double beside float32 values, none of which equals -999.9.
double in_type(double value, const NumberType& type) {
  return type.float32() && std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value)
                                                                                : value;
}

}  // namespace

std::string Attributes::word(const char* name) const { return text::lower(text::trim(text(name))); }

Packing::Packing(const Attributes& attributes, std::optional<double> default_fill)
    : scale_(number_or(attributes, "scale_factor", 1)), offset_(number_or(attributes, "add_offset", 0)) {
  const NumberType& type = attributes.type;
  const bool stored_signed = type.kind == NumberType::Kind::signed_integer;
  if (!type.floating() && attributes.word("_Unsigned") == (stored_signed ? "true" : "false")) {
    integers_ = std::exp2(CHAR_BIT * type.bytes);
    least_integer_ = stored_signed ? 0 : -integers_ / 2;
    default_fill.reset();  // it now lies in the middle of the range
  }
  missing_ = numbers_of(attributes, "_FillValue").values;
  if (missing_.empty() && default_fill) missing_ = {*default_fill};
  for (const double value : numbers_of(attributes, "missing_value").values) missing_.push_back(value);
  for (double& value : missing_) value = as_meant(in_type(value, type));
  read_valid_range(attributes);
}

void Packing::read_valid_range(const Attributes& attributes) {
  const NumberType& type = attributes.type;
  // A bound is a stored number; but beside packed integers, one that is a float is a value.
  const auto add_bound = [&](const NumberAttribute& attribute, std::size_t index, double outward) {
    if (index >= attribute.values.size()) return;
    const double stated = attribute.values[index];
    const double half_step = type.floating() ? 0 : outward / 2;  // which no rounding of the scale crosses
    const bool unpacked = !type.floating() && attribute.floating && (scale_ != 1 || offset_ != 0);
    const double bound = unpacked ? stated + half_step * std::abs(scale_)
                                  : (as_meant(in_type(stated, type)) + half_step) * scale_ + offset_;
    ((unpacked ? outward : outward * scale_) < 0 ? least_ : most_) = bound;
  };
  if (const NumberAttribute range = attributes.numbers("valid_range"); range.values.size() == 2) {
    add_bound(range, 0, -1);
    add_bound(range, 1, 1);
  } else {
    add_bound(numbers_of(attributes, "valid_min"), 0, -1);
    add_bound(numbers_of(attributes, "valid_max"), 0, 1);
  }
}

double Packing::as_meant(double stored) const {
  if (stored < least_integer_) return stored + integers_;
  return stored >= least_integer_ + integers_ ? stored - integers_ : stored;
}

bool Packing::changes_values() const {
  return scale_ != 1 || offset_ != 0 || integers_ > 0 || !missing_.empty() || least_ > -unbounded ||
         most_ < unbounded;
}

void Packing::unpack(std::span<double> values) const {
  for (double& value : values) {
    const double meant = as_meant(value);
    value = meant * scale_ + offset_;
    if (value < least_ || value > most_ ||
        std::find(missing_.begin(), missing_.end(), meant) != missing_.end())
      value = std::numeric_limits<double>::quiet_NaN();
  }
}

Packing Packing::valid_range_only() const {
  Packing rest;
  rest.least_ = least_;
  rest.most_ = most_;
  return rest;
}

Packing Packing::without_valid_range() const {
  Packing rest = *this;
  rest.least_ = -unbounded;
  rest.most_ = unbounded;
  return rest;
}

std::string Packing::description() const {
  return least_ > -unbounded || most_ < unbounded ? fmt::format(", valid from {:g} to {:g}", least_, most_)
                                                  : "";
}

}  // namespace raytrace::formats
