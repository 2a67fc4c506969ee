#include "formats/grids/plausibility.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/refuse.hpp"
#include "formats/unit_names.hpp"
#include "model/range.hpp"

namespace raytrace::formats {
namespace {

/// Visits every index of a small array, and a fair sample of a large one's.
template <class Visit>
void sample_indices(std::int64_t count, std::int64_t most, Visit visit) {
  constexpr double golden_ratio = 0.6180339887498949;  // its multiples never fall in step with a row
  double fraction = 0;
  for (std::int64_t i = 0; i < std::min(count, most); ++i) {
    fraction += fraction < 1 - golden_ratio ? golden_ratio : golden_ratio - 1;
    visit(count <= most
              ? i
              : std::min(count - 1, static_cast<std::int64_t>(fraction * static_cast<double>(count))));
  }
}

/// A surface has y for its last axis.
int grid_axis(const model::Grid& grid, char direction) {
  return direction == 'y' && !grid.is_volume() ? 2 : direction - 'x';
}

/// The value with that number in a list of the grid's nodes whose indices are in `order`.
double listed_value(const model::Grid& grid, std::string_view order, std::int64_t number) {
  const std::array counts = {grid.x.count, grid.y.count, grid.z.count};
  std::array<std::int64_t, 3> node{};
  for (std::size_t i = order.size(); i-- > 0;) {
    const int axis = grid_axis(grid, order[i]);
    node[axis] = number % counts[axis];
    number /= counts[axis];
  }
  return grid.at(node[0], node[1], node[2]);
}

/// Zeros and NaNs, which mark fluids and masked nodes, take no part.
std::optional<double> median_magnitude(const model::Grid& grid) {
  constexpr std::int64_t samples = 1 << 14;  // places the median to within a percentile
  std::vector<double> values;
  sample_indices(grid.nodes(), samples, [&](std::int64_t i) {
    const double value = listed_value(grid, grid.is_volume() ? "xyz" : "xz", i);
    if (value > 0 && std::isfinite(value)) values.push_back(value);
  });
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// In m/s and kg/m3. Each leaves out the same rocks in km/s or g/cm3.
model::Range usual_bounds(Quantity quantity) {
  constexpr model::Range bounds[] = {{20, 2e4}, {10, 2e4}, {25, 2.5e4}, {1e-3, 1e12}};
  return bounds[static_cast<int>(quantity)];
}

double in_si(double value, Quantity quantity, LengthUnit survey_units) {
  return value * (quantity == Quantity::vp || quantity == Quantity::vs ? metres_in(survey_units) : 1);
}

/// Mean size of the second differences, relative to the values, if a list that was read in one order is cut
/// up in another.
double roughness(const model::Grid& grid, std::string_view as_read, std::string_view order) {
  const std::array counts = {grid.x.count, grid.y.count, grid.z.count};
  std::vector<std::int64_t> sides;  // the fastest first
  std::int64_t inner_nodes = 1;
  for (std::size_t i = order.size(); i-- > 0;)
    inner_nodes *= sides.emplace_back(counts[grid_axis(grid, order[i])]) - 2;
  const auto listed = [&](std::int64_t i) { return listed_value(grid, as_read, i); };
  constexpr std::int64_t samples = 1 << 12;  // ample for a mean that is judged by a factor of 3
  double bends = 0;
  double sizes = 0;
  sample_indices(inner_nodes, samples, [&](std::int64_t inner) {
    std::int64_t i = 0;
    for (std::int64_t stride = 1; const std::int64_t side : sides) {
      i += (inner % (side - 2) + 1) * stride;
      inner /= side - 2;
      stride *= side;
    }
    const double centre = listed(i);
    double bend = 0;
    for (std::int64_t stride = 1; const std::int64_t side : sides) {
      bend += std::abs(listed(i - stride) - 2 * centre + listed(i + stride));
      stride *= side;
    }
    if (!std::isfinite(bend)) return;
    bends += bend;
    sizes += std::abs(centre);
  });
  return bends / sizes;
}

}  // namespace

std::string median_fault(double median, Quantity quantity, LengthUnit survey_units,
                         std::string_view read_as) {
  const double si = in_si(median, quantity, survey_units);
  const model::Range usual = usual_bounds(quantity);
  if (usual.holds(si)) return {};
  return fmt::format("read as {}, the median {} is {:g} {}, outside the plausible {:g} to {:g}", read_as,
                     name_of(quantity), si, survey_value_unit(quantity, LengthUnit::m).name, usual.low,
                     usual.high);
}

void check_median(const model::Grid& grid, const GridRequest& request, std::string_view read_as,
                  bool encoded) {
  const std::optional<double> median = median_magnitude(grid);
  if (!median) return;
  const std::string finding = median_fault(*median, request.quantity, request.survey_units, read_as);
  if (finding.empty()) return;
  constexpr model::Range conceivable{1e-3, 1e12};
  if (!request.units || !conceivable.holds(in_si(*median, request.quantity, request.survey_units))) {
    refuse("units", request.file, "{}; give the values' `units` ({}){}", finding,
           value_unit_choices(request.quantity), encoded ? ", or check `dtype` and `endian`" : "");
  }
  request.log.warning("{}: {}; check `units`{}", request.file.string(), finding,
                      encoded ? ", `dtype` and `endian`" : "");
}

std::string smoother_order(const model::Grid& grid, const std::string& as_read) {
  if (std::min(grid.x.count, grid.z.count) < 3 || grid.y.count == 2) return {};
  constexpr double far = 3;          // a list cut into the wrong rows is many times rougher
  constexpr double rounding = 1e-5;  // above the roughness that float32 gives a linear model
  double to_beat = (roughness(grid, as_read, as_read) - rounding) / far;
  std::string smoothest;
  std::string order = as_read;
  for (std::ranges::next_permutation(order); order != as_read; std::ranges::next_permutation(order)) {
    if (const double found = roughness(grid, as_read, order); found < to_beat) {
      to_beat = found;
      smoothest = order;
    }
  }
  return smoothest;
}

}  // namespace raytrace::formats
