#include "formats/grids/placement.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "formats/refuse.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

constexpr std::int64_t most_refinement = 4;       ///< of an uneven axis
constexpr std::int64_t always_affordable = 2001;  ///< nodes, so that a short axis keeps its thin layers

/// Signed node positions, in the survey's units and with z downward; empty if the file gives no spacing.
std::vector<double> stated_positions(const StoredAxis& stored, char direction, LengthUnit units) {
  std::vector<double> positions = stored.coordinates;
  if (positions.empty() && stored.spacing) {
    const model::Axis axis{stored.count, stored.origin.value_or(0), *stored.spacing};
    for (std::int64_t i = 0; i < axis.count; ++i) positions.push_back(axis.at(i));
  }
  const double sign = stored.upward && direction == 'z' ? -1 : 1;
  for (double& position : positions)
    position = sign * convert_length(position, stored.unit.value_or(units), units);
  return positions;
}

/// Why positions that should rise cannot be believed; empty if they can.
std::string doubt_about(const std::vector<double>& positions, const StoredAxis& stored, LengthUnit units) {
  if (positions.empty()) return "the file gives none";
  for (std::size_t i = 1; i < positions.size(); ++i) {
    if (positions[i] > positions[i - 1] && std::isfinite(positions[i] - positions[i - 1])) continue;
    return fmt::format("the file's positions do not run one way: {:g} is next to {:g}", positions[i - 1],
                       positions[i]);
  }
  // A header's spacing that has no unit and comes to under 0.1 m is most likely in km. Rounding must not
  // put 0.1 itself under the limit.
  constexpr double least_unitless_metres = 0.0999;
  constexpr double least_stated_metres = 1e-5;  // finer than any laboratory model
  constexpr double most_metres = 5e7;           // more than the earth's circumference
  const double least_metres =
      stored.unit || !stored.coordinates.empty() ? least_stated_metres : least_unitless_metres;
  const double extent = positions.back() - positions.front();
  const double spacing = extent / static_cast<double>(stored.count - 1);
  if (spacing * metres_in(units) >= least_metres && extent * metres_in(units) <= most_metres) return {};
  return fmt::format("the file's is {:g} {}, which is implausible and may be in other units", spacing,
                     name_of(units));
}

/// Even, to the rounding of the coordinates.
bool is_even(const std::vector<double>& distances, double resolution) {
  const double spacing = distances.back() / static_cast<double>(distances.size() - 1);
  // In spacings. Text is often rounded by the first; past the second, a missing node could pass for rounding.
  constexpr double least_tolerance = 0.01;
  constexpr double most_tolerance = 0.2;
  const double tolerance = std::clamp(resolution, least_tolerance * spacing, most_tolerance * spacing);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    if (std::abs(distances[i] - static_cast<double>(i) * spacing) > tolerance) return false;
  }
  return true;
}

/// Rounded map coordinates give 49.9999 for 50, which would put a shot at the line's end outside it.
double round_spacing(double spacing, double uncertainty) {
  constexpr int significant_digits = 4;          // as many as a chosen spacing has: 3.125, 12.5
  constexpr double most_relative_change = 1e-4;  // less than any velocity is known to
  const double scale = std::pow(10, significant_digits - 1 - std::floor(std::log10(spacing)));
  const double rounded = std::round(spacing * scale) / scale;
  return std::abs(rounded - spacing) <= std::min(uncertainty, most_relative_change * spacing) ? rounded
                                                                                              : spacing;
}

/// An uneven axis gets its finest spacing, as far as that keeps the grid in proportion to its file.
void span_positions(Placement& placed, std::vector<double> positions, double resolution) {
  const double first = positions.front();
  for (double& position : positions) position -= first;
  const double extent = positions.back();
  if (!is_even(positions, resolution)) {
    double finest = extent;
    for (std::size_t i = 1; i < positions.size(); ++i)
      finest = std::min(finest, positions[i] - positions[i - 1]);
    const auto most =
        std::clamp(most_refinement * placed.stored_count, always_affordable, model::Grid::max_nodes_along);
    placed.axis.count = std::llround(std::min(extent / finest + 1, static_cast<double>(most)));
    placed.uneven = std::move(positions);
  }
  const auto cells = static_cast<double>(placed.axis.count - 1);
  placed.axis.spacing = round_spacing(extent / cells, placed.uneven.empty() ? resolution / cells : 0);
}

std::string spacing_example(std::string_view directions) {
  std::string parts;
  for (const char direction : directions)
    parts += fmt::format("{}{}: D{}", parts.empty() ? "" : ", ", direction, "XYZ"[direction - 'x']);
  return "`spacing: {" + parts + "}`";
}

template <class T>
void resample_line(T* first, std::int64_t stride, const Placement& placed, std::vector<double>& stored) {
  StopScope::current().throw_if_made();
  stored.resize(placed.stored_count);
  for (std::int64_t i = 0; i < placed.stored_count; ++i) stored[i] = first[i * stride];
  std::int64_t left = 0;
  for (std::int64_t i = 0; i < placed.axis.count; ++i) {
    const double distance = static_cast<double>(i) * placed.axis.spacing;
    while (left + 2 < placed.stored_count && placed.uneven[left + 1] < distance) ++left;
    const double weight = (distance - placed.uneven[left]) / (placed.uneven[left + 1] - placed.uneven[left]);
    // A node that coincides with a stored one takes nothing, not even a NaN, from its neighbour.
    constexpr double rounding = 1e-9;  // of a cell; a million spacings add up to less
    first[i * stride] =
        static_cast<T>(weight < rounding       ? stored[left]
                       : weight > 1 - rounding ? stored[left + 1]
                                               : std::lerp(stored[left], stored[left + 1], weight));
  }
}

}  // namespace

Placement place(const StoredAxis& stored, char direction, std::string_view directions,
                const GridRequest& request) {
  const std::optional<double> spacing = request.spacing_along(direction);
  const std::optional<double> origin = request.along(direction).origin;
  const LengthUnit units = request.survey_units;

  std::vector<double> positions = stated_positions(stored, direction, units);
  Placement placed{.direction = direction, .axis = {stored.count}, .stored_count = stored.count};
  placed.reversed = !positions.empty() && positions.back() < positions.front();
  if (placed.reversed) std::reverse(positions.begin(), positions.end());

  const double stated_origin =
      positions.empty() ? convert_length(stored.origin.value_or(0), stored.unit.value_or(units), units)
                        : positions.front();
  const bool has_origin =
      (stored.origin || !stored.coordinates.empty()) && stored.doubt.empty() && std::isfinite(stated_origin);
  placed.axis.origin = origin.value_or(has_origin ? stated_origin + 0.0 : 0);  // -0 + 0 is 0
  placed.origin_source = origin ? "survey" : has_origin ? "file" : "default";
  placed.spacing_source = spacing ? "survey" : "file";

  if (spacing) {
    if (!stored.slots.empty()) span_positions(placed, stored.slots, 0);
    placed.axis.spacing *= *spacing;
    for (double& distance : placed.uneven) distance *= *spacing;
    return placed;
  }
  const std::string doubt = stored.doubt.empty() ? doubt_about(positions, stored, units) : stored.doubt;
  if (!doubt.empty()) {
    refuse("spacing", request.file, "the spacing along {} is unknown: {}; add `spacing: D` or {}, in {}",
           direction, doubt, spacing_example(directions), name_of(units));
  }
  span_positions(placed, std::move(positions),
                 convert_length(stored.resolution, stored.unit.value_or(units), units));
  return placed;
}

void warn_of_swelling(const std::vector<Placement>& placements, const GridRequest& request) {
  double stored = 1, nodes = 1, in_proportion = 1;
  std::string uneven;
  for (const Placement& placed : placements) {
    stored *= static_cast<double>(placed.stored_count);
    nodes *= static_cast<double>(placed.axis.count);
    in_proportion *= static_cast<double>(most_refinement * placed.stored_count);
    if (placed.axis.count > most_refinement * placed.stored_count) uneven += placed.direction;
  }
  if (nodes <= std::max<double>(in_proportion, always_affordable * always_affordable)) return;
  request.log.warning(
      "{}: its {:.0f} nodes are so uneven along {} that they are resampled to {:.0f}; look for a stray "
      "coordinate or line number, or save the volume on even axes",
      request.file.string(), stored, text::joined(uneven, " and "), nodes);
}

void resample(model::Grid& grid, const std::vector<Placement>& placements) {
  const Sides strides = {grid.x_stride(), grid.stride(), 1};
  Sides filled = {placements.front().stored_count, grid.is_volume() ? placements[1].stored_count : 1,
                  placements.back().stored_count};
  std::vector<double> line;
  for (const Placement& placed : placements) {
    if (placed.uneven.empty()) continue;
    const int axis = &placed == &placements.back() ? 2 : placed.direction - 'x';
    const int outer = axis == 0 ? 1 : 0;
    const int inner = axis == 2 ? 1 : 2;
    std::visit(
        [&](auto& values) {
          for (std::int64_t i = 0; i < filled[outer]; ++i) {
            for (std::int64_t k = 0; k < filled[inner]; ++k) {
              resample_line(&values[grid.index(0, 0, 0) + i * strides[outer] + k * strides[inner]],
                            strides[axis], placed, line);
            }
          }
        },
        grid.values);
    filled[axis] = placed.axis.count;
  }
}

}  // namespace raytrace::formats
