#include "formats/grids/grid_file.hpp"

#include <pthread.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "base/text.hpp"
#include "formats/grids/grid_format.hpp"
#include "formats/grids/placement.hpp"
#include "formats/grids/plausibility.hpp"
#include "formats/refuse.hpp"
#include "formats/unit_names.hpp"

namespace raytrace::formats {
namespace {

/// The netCDF library has one table of files for the whole process, and no lock.
std::mutex netcdf_mutex;
/// A fork waits its turn, or its child would inherit a lock that no thread of its own holds.
[[maybe_unused]] const int forks_wait =
    pthread_atfork([] { netcdf_mutex.lock(); }, [] { netcdf_mutex.unlock(); }, [] { netcdf_mutex.unlock(); });

/// How a stored array becomes a grid.
struct Reading {
  bool depth_fastest = true;
  Placement x, z;
  ValueUnit unit;
  std::string_view unit_source;
};

struct ValueRange {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  /// NaNs are passed over.
  void add(std::span<const double> values) {
    ValueRange wider = *this;
    for (const double value : values) wider = {std::min(wider.least, value), std::max(wider.most, value)};
    *this = wider;
  }
};

bool choose_depth_fastest(const StoredGrid& stored, const GridRequest& request) {
  if (request.depth_fastest) return *request.depth_fastest != stored.fortran_order;
  if (stored.depth_fastest || stored.bare) return stored.depth_fastest.value_or(true);
  const std::int64_t first = stored.fortran_order ? stored.fast.count : stored.slow.count;
  const std::int64_t second = stored.fortran_order ? stored.slow.count : stored.fast.count;
  refuse("axes", request.file,
         "the {0} x {1} array does not say which index is depth; add `axes: [z, x]` if it has {0} depths, or "
         "`axes: [x, z]` if it has {1}",
         first, second);
}

void choose_unit(Reading& reading, const StoredGrid& stored, const GridRequest& request) {
  const bool file_states =
      stored.units && !text::trim(*stored.units).empty() && request.quantity != Quantity::q;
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
  check_counts(request.file, stored.slow.count, stored.fast.count);
  Reading reading{.depth_fastest = choose_depth_fastest(stored, request)};
  const StoredAxis& x = reading.depth_fastest ? stored.slow : stored.fast;
  const StoredAxis& z = reading.depth_fastest ? stored.fast : stored.slow;
  if (request.count_x.value_or(x.count) != x.count || request.count_z.value_or(z.count) != z.count) {
    refuse("shape", request.file,
           "holds {} nodes along x and {} along z, not {} and {}; leave `shape` out, or check `axes`",
           x.count, z.count, request.count_x.value_or(x.count), request.count_z.value_or(z.count));
  }
  reading.x = place(x, Direction::x, request);
  reading.z = place(z, Direction::z, request);
  choose_unit(reading, stored, request);
  return reading;
}

model::Grid allocate(const Reading& reading, const StoredGrid& stored, const GridRequest& request) {
  try {
    return {reading.x.axis, reading.z.axis, stored.float64};
  } catch (const InputError& error) {
    refuse("shape", request.file, "{}", error.what());
  }
}

/// Copies a tile into the grid, transposing it and turning its axes round as needed.
template <class T>
void store_tile(const model::Grid& grid, std::vector<T>& nodes, const Reading& reading, const Tile& tile,
                std::span<const double> values) {
  const bool plain = reading.depth_fastest;
  const auto node = [](const Placement& placed, std::int64_t i) {
    return placed.reversed ? placed.stored_count - 1 - i : i;
  };
  const std::int64_t first_x = plain ? tile.row : tile.column;
  const std::int64_t first_z = node(reading.z, plain ? tile.column : tile.row);
  const std::int64_t count_z = plain ? tile.columns : tile.rows;
  const std::int64_t source_step = plain ? 1 : tile.columns;
  const std::int64_t target_step = reading.z.reversed ? -1 : 1;
  for (std::int64_t i = 0; i < (plain ? tile.rows : tile.columns); ++i) {
    const double* source = &values[plain ? i * tile.columns : i];
    T* target = &nodes[grid.index(node(reading.x, first_x + i), first_z)];
    for (std::int64_t k = 0; k < count_z; ++k)
      target[k * target_step] = static_cast<T>(source[k * source_step]);
  }
}

ValueRange fill(model::Grid& grid, const StoredGrid& stored, const Reading& reading) {
  ValueRange range;
  std::visit(
      [&](auto& nodes) {
        stored.stream([&](const Tile& tile, std::span<double> values) {
          StopScope::current().throw_if_made();
          reading.unit.convert(values);
          range.add(values);
          store_tile(grid, nodes, reading, tile, values);
        });
      },
      grid.values);
  resample(grid, reading.x, reading.z);
  return range;
}

/// Where a fact came from, for the log.
std::string_view source_of(std::string_view source, const GridRequest& request) {
  return source == "file" && request.array != nullptr ? "array" : source;
}

void log_axis(std::string_view name, const Placement& placed, const GridRequest& request) {
  const model::Axis& axis = placed.axis;
  const std::string note = placed.uneven.empty() ? ""
                                                 : fmt::format("; {} uneven nodes resampled linearly to {}",
                                                               placed.stored_count, axis.count);
  request.log.info("  {0}: spacing {1:.8g} {2} ({3}), origin {4:.10g} {2} ({5}), to {6:.10g} {2}{7}{8}", name,
                   axis.spacing, name_of(request.survey_units), source_of(placed.spacing_source, request),
                   axis.origin, source_of(placed.origin_source, request), axis.last(),
                   placed.reversed
                       ? "; descending in the " + std::string(source_of("file", request)) + ", turned round"
                       : "",
                   note);
}

void log_reading(const Reading& reading, const StoredGrid& stored, const GridRequest& request,
                 ValueRange range) {
  const std::string_view axes_source = request.depth_fastest ? "survey" : stored.bare ? "default" : "file";
  request.log.info("{}: read {} ({})", name_of(request.quantity), request.file.string(), stored.description);
  request.log.info("  shape: x {} by z {} ({}), axes [{}] ({})", reading.x.stored_count,
                   reading.z.stored_count,
                   request.count_x || request.count_z ? "survey" : source_of("file", request),
                   reading.depth_fastest != stored.fortran_order ? "x, z" : "z, x", axes_source);
  log_axis("x", reading.x, request);
  log_axis("z", reading.z, request);
  if (request.quantity == Quantity::q)
    return request.log.info("  values: range {:g} to {:g}", range.least, range.most);
  request.log.info("  values: units {} ({}), range {:g} to {:g} {}", reading.unit.name, reading.unit_source,
                   range.least, range.most, survey_value_unit(request.quantity, request.survey_units).name);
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
  log_reading(reading, stored, request, fill(result.grid, stored, reading));
  check_median(result.grid, request, reading.unit.name, format.takes_encoding);
  if (stored.bare && smoother_transposed(result.grid, reading.depth_fastest)) {
    request.log.warning(
        "{} is far smoother read the other way round, so it may be transposed; try `axes: [{}]`, or "
        "swap x and z in `shape`",
        request.file.string(), reading.depth_fastest ? "z, x" : "x, z");
  }
  return result;
}

}  // namespace raytrace::formats
