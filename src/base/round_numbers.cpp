#include "base/round_numbers.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace raytrace {
namespace {

/// A number that is round but for the arithmetic that made it stays that number.
constexpr double exponent_rounding = 1e-9;
constexpr double digit_rounding = 1e-6;

/// Going through text makes the result the double nearest to the decimal number.
double decimal(double digits, double exponent) {
  return text::parse_number(fmt::format("{:.0f}e{:.0f}", digits, exponent)).value();
}

}  // namespace

double down_to_round(double value) {
  const double exponent = std::floor(std::log10(value) + exponent_rounding);
  const double digit = value / std::pow(10, exponent) + digit_rounding;
  return decimal(digit >= 5 ? 5 : digit >= 2 ? 2 : 1, exponent);
}

double up_to_two_digits(double value) {
  const double exponent = std::floor(std::log10(value)) - 1;
  return decimal(std::ceil(value / std::pow(10, exponent) - digit_rounding), exponent);
}

double next_of_two_digits(double value) {
  constexpr double nudge = 1.005;  // past rounding, and short of the least gap, which is from 99 to 100
  return up_to_two_digits(nudge * value);
}

double down_to_two_digits(double value) {
  const double exponent = std::floor(std::log10(value)) - 1;
  return decimal(std::floor(value / std::pow(10, exponent)), exponent);
}

}  // namespace raytrace
