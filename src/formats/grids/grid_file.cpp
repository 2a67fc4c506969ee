#include "formats/grids/grid_file.hpp"

#include <pthread.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/text.hpp"
#include "formats/grids/grid_format.hpp"
#include "formats/grids/placement.hpp"
#include "formats/grids/plausibility.hpp"
#include "formats/grids/scatter.hpp"
#include "formats/refuse.hpp"
#include "formats/tables/nulls.hpp"
#include "formats/unit_names.hpp"
#include "model/range.hpp"

namespace raytrace::formats {
namespace {

/// The netCDF library has one table of files for the whole process, and no lock.
std::mutex netcdf_mutex;
/// A fork waits its turn, or its child would inherit a lock that no thread of its own holds.
[[maybe_unused]] const int forks_wait =
    pthread_atfork([] { netcdf_mutex.lock(); }, [] { netcdf_mutex.unlock(); }, [] { netcdf_mutex.unlock(); });

/// How a stored array becomes a grid.
struct Reading {
  std::string order;                  ///< of the stored indices, the slowest first
  std::vector<Placement> placements;  ///< in the grid's order
  ValueUnit unit;
  std::string_view unit_source;
};

/// NaNs are passed over.
model::Range widened(model::Range range, std::span<const double> values) {
  for (const double value : values) range.take(value);
  return range;
}

/// Between the order of an array's indices and the order in which it is stored.
template <class Order>
Order as_indexed(Order order, const StoredGrid& stored) {
  if (stored.fortran_order) std::ranges::reverse(order);
  return order;
}

void check_rank(const StoredGrid& stored, const GridRequest& request) {
  const std::string shape = shape_text(as_indexed(stored.counts(), stored));
  if (stored.axes.size() == 3 && request.is_surface())
    refuse("shape", request.file, "holds a volume of {} nodes; a surface is a 2-D array in x and y", shape);
  if (!request.axes.empty() && request.axes.size() != stored.axes.size()) {
    refuse("axes", request.file, "the {} array has {} indices, and `axes` names {}; {}", shape,
           stored.axes.size(), request.axes.size(),
           stored.axes.size() == 3 ? "give x, y and z in their order, or save a 2-D section"
                                   : "give [x, z] or [z, x], or save a volume");
  }
  if (stored.axes.size() == 2 && request.names_volume()) {
    refuse(request.y.count     ? "shape"
           : request.y.spacing ? "spacing"
           : request.y.origin  ? "origin"
                               : "coordinates",
           request.file, "the {} array is a section in x and z; remove y, or give a volume", shape);
  }
}

std::string choose_order(const StoredGrid& stored, const GridRequest& request) {
  if (!request.axes.empty()) return as_indexed(request.axes, stored);
  if (!stored.order.empty()) return stored.order;
  const std::vector<std::int64_t> counts = as_indexed(stored.counts(), stored);
  if (counts.size() == 3) {
    refuse("axes", request.file,
           "the {} array does not say which index is which; add `axes` in their order, as in `axes: [x, y, "
           "z]` if it has {} depths, or `axes: [z, y, x]` if it has {}",
           shape_text(counts), counts[2], counts[0]);
  }
  refuse("axes", request.file,
         "the {0} x {1} array does not say which index is {2}; add `axes: [{3}, x]` if it has {0} {4}, or "
         "`axes: [x, {3}]` if it has {1}",
         counts[0], counts[1], request.is_surface() ? "y" : "depth", request.directions(2)[1],
         request.is_surface() ? "nodes along y" : "depths");
}

void check_shape(const StoredGrid& stored, const std::string& order, const GridRequest& request) {
  std::vector<std::string> held;
  std::vector<std::int64_t> asked;
  bool agrees = true;
  for (const char direction : request.directions(order.size())) {
    const std::int64_t count = stored.axes[order.find(direction)].count;
    held.push_back(fmt::format("{} {}along {}", count, held.empty() ? "nodes " : "", direction));
    agrees &= asked.emplace_back(request.along(direction).count.value_or(count)) == count;
  }
  if (agrees) return;
  refuse("shape", request.file, "holds {}, not {}; leave `shape` out, or check `axes`",
         text::joined(held, " and "), text::joined(asked, " and "));
}

/// Whether a surface's values are elevations.
bool choose_upward(const StoredGrid& stored, const GridRequest& request) {
  if (request.upward) return *request.upward;
  if (const std::optional<bool> upward = holds_elevations(stored.name, stored.upward)) return *upward;
  refuse("positive", request.file,
         "'{}' may not be a depth; add `positive: up` if it is an elevation, or `positive: down`",
         text::excerpt(stored.name));
}

void choose_unit(Reading& reading, const StoredGrid& stored, const GridRequest& request) {
  const bool file_states = stored.units && !text::trim(*stored.units).empty() &&
                           heeds_stated_unit(request.quantity, text::trim(*stored.units));
  if (!request.units && !file_states) {
    reading.unit = survey_value_unit(request.quantity, request.survey_units);
    reading.unit_source = "default";
    return;
  }
  const std::string& name = request.units ? *request.units : *stored.units;
  reading.unit_source = request.units ? "survey" : "file";
  const std::optional<ValueUnit> unit = parse_value_unit(name, request.quantity, request.survey_units);
  if (!unit) {
    refuse("units", request.file, "the {}'s '{}' is no unit of {}; set `units` to {}", reading.unit_source,
           text::excerpt(name), name_of(request.quantity), value_unit_choices(request.quantity));
  }
  reading.unit = *unit;
}

Reading plan_reading(const StoredGrid& stored, const GridRequest& request) {
  check_counts(request.file, stored.counts());
  check_rank(stored, request);
  Reading reading{.order = choose_order(stored, request)};
  check_shape(stored, reading.order, request);
  const std::string directions = request.directions(stored.axes.size());
  for (const char direction : directions)
    reading.placements.push_back(
        place(stored.axes[reading.order.find(direction)], direction, directions, request));
  warn_of_swelling(reading.placements, request);
  choose_unit(reading, stored, request);
  if (request.is_surface() && choose_upward(stored, request)) reading.unit.factor *= -1;
  return reading;
}

model::Grid allocate(const Reading& reading, const StoredGrid& stored, const GridRequest& request) {
  const std::vector<Placement>& placed = reading.placements;
  try {
    // A surface's null marks must outlast the change of unit.
    return {placed.front().axis, placed.size() == 3 ? placed[1].axis : model::Axis(), placed.back().axis,
            stored.float64 || request.is_surface()};
  } catch (const InputError& error) {
    refuse("shape", request.file, "{}", error.what());
  }
}

/// Turns a surface's null marks to NaN, and gives the range of what is left.
model::Range blank_nulls(model::Grid& grid, const Reading& reading) {
  model::Range range;
  std::vector<double> written(reading.placements.back().stored_count);
  for (std::int64_t ix = 0; ix < reading.placements.front().stored_count; ++ix) {
    const std::span depths(&std::get<std::vector<double>>(grid.values)[grid.index(ix, 0)], written.size());
    for (std::size_t i = 0; i < depths.size(); ++i) {
      written[i] = depths[i] / reading.unit.factor;
      depths[i] += 0.0;  // an elevation of 0 is no depth of -0
    }
    blank_null_depths(depths, written, -std::numeric_limits<double>::infinity());
    range = widened(range, depths);
  }
  return range;
}

model::Range fill(model::Grid& grid, const StoredGrid& stored, const Reading& reading,
                  const GridRequest& request) {
  constexpr std::int64_t floats_in_cache_line = 16;
  const Scatter scatter(grid, reading.order, reading.placements);
  model::Range range;
  std::visit(
      [&](auto& nodes) {
        const auto take = [&](const Tile& tile, std::span<double> values) {
          StopScope::current().throw_if_made();
          reading.unit.convert(values);
          ValueUnit{.factor = request.scale}.convert(values);
          range = widened(range, values);
          scatter.store(tile, values, nodes);
        };
        stored.stream({take, scatter.depth == 0 ? 2 * floats_in_cache_line : 1});
      },
      grid.values);
  if (request.is_surface()) range = blank_nulls(grid, reading);
  resample(grid, reading.placements);
  return range;
}

/// The outline's corners are the grid's, whatever `origin` and `spacing` the survey gave it.
model::ToMap map_transform(const MapOutline& outline, const model::Grid& grid) {
  const std::complex<double> x = outline.along_x / (grid.x.last() - grid.x.origin);
  const std::complex<double> y = outline.along_y / (grid.y.last() - grid.y.origin);
  const std::complex<double> zero = outline.corner - x * grid.x.origin - y * grid.y.origin;
  return {x.real(), y.real(), zero.real(), x.imag(), y.imag(), zero.imag()};
}

/// Where a fact came from, for the log.
std::string_view source_of(std::string_view source, const GridRequest& request) {
  return source == "file" && request.array != nullptr ? "array" : source;
}

void log_axis(const Placement& placed, const GridRequest& request) {
  const model::Axis& axis = placed.axis;
  const std::string note = placed.uneven.empty() ? ""
                                                 : fmt::format("; {} uneven nodes resampled linearly to {}",
                                                               placed.stored_count, axis.count);
  request.log.info(
      "  {0}: spacing {1:.8g} {2} ({3}), origin {4:.10g} {2} ({5}), to {6:.10g} {2}{7}{8}", placed.direction,
      axis.spacing, name_of(request.survey_units), source_of(placed.spacing_source, request), axis.origin,
      source_of(placed.origin_source, request), axis.last(),
      placed.reversed ? "; descending in the " + std::string(source_of("file", request)) + ", turned round"
                      : "",
      note);
}

void log_reading(const Reading& reading, const StoredGrid& stored, const GridRequest& request,
                 model::Range range) {
  const std::string_view axes_source = !request.axes.empty() ? "survey" : stored.bare ? "default" : "file";
  request.log.info("{}: read {} ({})", name_of(request.quantity), request.file.string(), stored.description);
  std::string shape;
  for (const Placement& placed : reading.placements)
    shape += fmt::format("{}{} {}", shape.empty() ? "" : " by ", placed.direction, placed.stored_count);
  request.log.info(
      "  shape: {} ({}), axes [{}] ({})", shape,
      request.x.count || request.y.count || request.z.count ? "survey" : source_of("file", request),
      text::joined(as_indexed(reading.order, stored), ", "), axes_source);
  for (const Placement& placed : reading.placements) log_axis(placed, request);
  if (request.quantity == Quantity::q)
    return request.log.info("  values: range {:g} to {:g}", range.low, range.high);
  request.log.info("  values: units {} ({}){}, range {:g} to {:g} {}", reading.unit.name, reading.unit_source,
                   reading.unit.factor < 0 ? ", elevations turned to depths" : "", range.low, range.high,
                   survey_value_unit(request.quantity, request.survey_units).name);
}

}  // namespace

GridFile read_grid(const GridRequest& request) {
  const GridFormat format =
      request.array != nullptr ? GridFormat{"array", open_array} : choose_format(request);
  const auto turn = format.name == "netcdf" ? std::unique_lock(netcdf_mutex) : std::unique_lock<std::mutex>();
  const StoredGrid stored = format.open(request);
  const Reading reading = plan_reading(stored, request);
  GridFile result{allocate(reading, stored, request), stored.companions};
  if (request.array == nullptr) result.sources.insert(result.sources.begin(), request.file);
  log_reading(reading, stored, request, fill(result.grid, stored, reading, request));
  if (stored.outline) {
    const model::ToMap& to_map = result.to_map.emplace(map_transform(*stored.outline, result.grid));
    request.log.info("  map: X = {:.8g} x {:+.8g} y {:+.10g}, Y = {:.8g} x {:+.8g} y {:+.10g}{}", to_map[0],
                     to_map[1], to_map[2], to_map[3], to_map[4], to_map[5],
                     to_map[0] * to_map[4] < to_map[1] * to_map[3] ? "; the model is its mirror image" : "");
  }
  if (!request.is_surface() && !is_anisotropy(request.quantity))
    check_median(result.grid, request, reading.unit.name, format.takes_encoding);
  if (const std::string order = stored.bare ? smoother_order(result.grid, reading.order) : "";
      !order.empty()) {
    const bool flat = order.size() == 2;
    request.log.warning(
        "{} is far smoother read {}, so it may be transposed; try `axes: [{}]`, or {} in `shape`",
        request.file.string(), flat ? "the other way round" : "in another order", text::joined(order, ", "),
        flat ? fmt::format("swap x and {}", request.directions(2)[1]) : "check the counts");
  }
  return result;
}

}  // namespace raytrace::formats
