#include "formats/tables/nulls.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "base/text.hpp"

namespace raytrace::formats {
namespace {

/// No length is this great, in any unit, but 1e30 and the greatest float32 are.
constexpr double least_huge_mark = 1e20;
/// A step is a jump if it is over so many times the greatest between two depths that are beyond doubt.
constexpr double jump_per_step = 2;

bool is_usual_mark(double value) {
  constexpr std::array marks = {-999.0,  -999.25,  -999.9,   -999.99,  -999.999, -9999.0,   -9999.25,
                                -9999.9, -9999.99, -32767.0, -32768.0, -99999.0, -999999.0, -9999999.0};
  constexpr double float32_rounding = 1e-7;
  return std::ranges::any_of(marks,
                             [&](double mark) { return std::abs(value / mark - 1) < float32_rounding; });
}

}  // namespace

bool is_null_word(std::string_view cell) {
  const std::string word = text::lower(cell);
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "null" ||
         word == "none" || word == "-";
}

bool is_null(double value) {
  constexpr double greatest_mark = -999;
  return !(value > greatest_mark);
}

void blank_null_depths(std::span<double> depths, std::span<const double> written, double top_edge) {
  const std::size_t count = depths.size();
  const auto is_number = [&](std::size_t i) { return std::abs(written[i]) < least_huge_mark; };
  // Where no depth is beyond doubt, the horizon is above the model and not missing.
  const bool has_plain_depth = !std::ranges::all_of(written, is_null);
  std::vector<bool> real(count);
  double greatest_step = 0;
  for (std::size_t i = 0; i < count; ++i) {
    real[i] = is_number(i) && !is_usual_mark(written[i]) &&
              !(has_plain_depth && is_null(written[i]) && depths[i] < top_edge);
    if (i > 0 && real[i] && real[i - 1])
      greatest_step = std::max(greatest_step, std::abs(depths[i] - depths[i - 1]));
  }
  const auto follow = [&](std::size_t from, std::size_t to) {
    if (real[from] && is_number(to) && std::abs(depths[to] - depths[from]) <= jump_per_step * greatest_step)
      real[to] = true;
  };
  for (std::size_t i = 1; i < count; ++i) follow(i - 1, i);
  for (std::size_t i = count; i-- > 1;) follow(i, i - 1);
  for (std::size_t i = 0; i < count; ++i) {
    if (!real[i]) depths[i] = std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace raytrace::formats
