#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "export/even_axis.hpp"
#include "export/export.hpp"
#include "export/nonlinloc_names.hpp"
#include "export/output_stream.hpp"
#include "store/column_reader.hpp"

namespace raytrace::exports {
namespace {

/// NonLinLoc has no time in a cell with a negative corner. It would take NaN for a time.
constexpr float no_time = -1;

double km_in_length_unit(const store::ResultFile& result) {
  const auto name = result::value_of<std::string>(result.layout().attributes, "length_unit");
  for (const LengthUnit unit : {LengthUnit::m, LengthUnit::km, LengthUnit::ft}) {
    if (name_of(unit) == name) return metres_in(unit) / metres_in(LengthUnit::km);
  }
  result.fail_as_damaged("it has no length_unit");
}

/// Where a table's nodes and shots lie in NonLinLoc's space, in which a 2-D model is the plane y = 0.
class TimeGrids {
 public:
  explicit TimeGrids(const store::ResultFile& result)
      : km_(km_in_length_unit(result)),
        x_(require_even_axis(result, "tables", "x", "NonLinLoc")),
        z_(require_even_axis(result, "tables", "z", "NonLinLoc")),
        shot_x_(result.read_all<double>("shots/x")),
        shot_z_(result.read_all<double>("shots/z")) {
    if (!is_3d(result)) return;
    y_ = require_even_axis(result, "tables", "y", "NonLinLoc");
    shot_y_ = result.read_all<double>("shots/y");
  }

  /// A TIME2D grid has distance from the station along y, and NonLinLoc turns it about the station.
  bool is_time2d(std::int64_t shot) const { return !y_ && has_node_at(x_, 0, shot_x_.at(shot)); }

  /// Any other is a TIME grid. The search volume must fit inside it, so a plane becomes a slab one cell
  /// thick, with the same times on both faces.
  std::string header(std::int64_t shot, const std::string& station) const {
    if (y_) {
      return fmt::format("{} {} {}  {}  {} TIME FLOAT\n{} {}\nTRANSFORM  NONE\n", x_.count, y_->count,
                         z_.count, in_km(x_.origin, y_->origin, z_.origin),
                         in_km(x_.spacing, y_->spacing, z_.spacing), station,
                         in_km(shot_x_.at(shot), shot_y_.at(shot), shot_z_.at(shot)));
    }
    const std::string grid =
        is_time2d(shot)
            ? fmt::format("1 {} {}  {}", x_.count, z_.count, in_km(0, 0, z_.origin))
            : fmt::format("{} 2 {}  {}", x_.count, z_.count, in_km(x_.origin, -x_.spacing / 2, z_.origin));
    return fmt::format("{}  {} {} FLOAT\n{} {}\nTRANSFORM  NONE\n", grid,
                       in_km(x_.spacing, x_.spacing, z_.spacing), is_time2d(shot) ? "TIME2D" : "TIME",
                       station, in_km(shot_x_.at(shot), 0, shot_z_.at(shot)));
  }

  /// Copies the reader's next table, and returns the number of its empty nodes.
  std::int64_t put_times(std::int64_t shot, store::ColumnReader& table, OutputStream& buffer) const {
    std::int64_t empty = 0;
    std::vector<float> times(z_.count);
    for (std::int64_t columns = x_.count * (y_ ? y_->count : 1); columns > 0; --columns) {
      for (float& time : times) {
        time = table.next<float>();
        if (std::isfinite(time)) continue;
        time = no_time;
        ++empty;
      }
      const int faces = y_ || is_time2d(shot) ? 1 : 2;
      for (int face = 0; face < faces; ++face) buffer.put(std::as_bytes(std::span(times)));
    }
    return empty;
  }

 private:
  /// Twelve digits shed the rounding of a spacing, by which a search volume of the grid's own size would
  /// stick out and be rejected.
  std::string in_km(double x, double y, double z) const {
    return fmt::format("{:.12g} {:.12g} {:.12g}", x * km_, y * km_, z * km_);
  }

  double km_;
  model::Axis x_, z_;
  std::optional<model::Axis> y_;
  std::vector<double> shot_x_, shot_y_, shot_z_;
};

/// So that a refusal comes before the first grid, not in the midst of them.
void check_destinations(const Context& context, const store::ResultFile& result, const NonLinLocNames& names,
                        const std::vector<std::int64_t>& shots) {
  for (const std::int64_t shot : shots) {
    context.stop.throw_if_made();
    for (std::int64_t phase = 0; phase < names.phase_count(); ++phase) {
      for (const auto& file : {names.header(shot, phase), names.buffer(shot, phase)}) {
        if (store::SideFiles(file).next_checkpoint.filename().string().size() > NAME_MAX) {
          throw InputError(file.string() + ": the name is too long; choose a shorter root with " +
                           Setting{Option::output});
        }
        store::require_ordinary_file(file);
        refuse_to_replace_results(result, file);
      }
    }
  }
}

/// What NonLinLoc would get wrong without a word.
void warn_of_pitfalls(const Log& log, const store::ResultFile& result, const TimeGrids& grids,
                      const std::vector<std::int64_t>& shots) {
  const std::string path = result.path().string();
  const auto time2d =
      std::count_if(shots.begin(), shots.end(), [&](std::int64_t shot) { return grids.is_time2d(shot); });
  if (time2d < std::ssize(shots) && !is_3d(result)) {
    log.warning(
        "{}: /tables/x does not start at {} of the {} shots, whose TIME grids locate only in the model's "
        "plane; for TIME2D grids, which serve a 1-D earth in every direction, start output.tables.x at the "
        "shots' x",
        path, std::ssize(shots) - time2d, shots.size());
  }
  if (time2d > 0) {
    log.warning(
        "{}: TIME2D grids hold only for a 1-D earth, and their stations now lie at the shots' x and y = 0; "
        "before locating, write each station's place on the map, in km, in line 2 of its headers",
        path);
  }
  if (result.layout().attributes.contains("to_map")) {
    log.warning(
        "{}: the grids and their stations are in the model's own frame, and so will the locations be; take "
        "those to the map with the result's attribute to_map",
        path);
  }
  if (result.layout().attributes.contains("earth_radius")) {
    log.warning(
        "{}: distances are in km along the sphere's surface, which NonLinLoc's TRANS GLOBAL would take for "
        "degrees; locate with a map projection",
        path);
  }
}

}  // namespace

std::string write_nonlinloc(const Context& context, const store::ResultFile& result,
                            const result::Column& times, const std::filesystem::path& file) {
  const TimeGrids grids(result);
  const NonLinLocNames names(context.log, result, file);
  const auto shots = result.read_all<std::int64_t>("tables/shot");
  check_destinations(context, result, names, shots);

  store::ColumnReader table(result, times, result::Type::f32);
  std::int64_t empty = 0;
  for (const std::int64_t shot : shots) {
    for (std::int64_t phase = 0; phase < names.phase_count(); ++phase) {
      context.stop.throw_if_made();  // one read of the result may hold thousands of small grids
      OutputStream header(context, names.header(shot, phase));
      header.put(grids.header(shot, names.station(shot)));
      OutputStream buffer(context, names.buffer(shot, phase));
      empty += grids.put_times(shot, table, buffer);
      header.publish_as_header_of(buffer);
    }
  }

  warn_of_pitfalls(context.log, result, grids, shots);
  if (empty > 0) {
    context.log.warning(
        "{}: {} of the {} nodes of /{} are empty, and are written as {}. NonLinLoc leaves out a pick where "
        "its grid has no time, which can draw a location there; keep the nodes inside the model and give "
        "the tables method: eikonal or fill: true, or search only where there are times",
        result.path().string(), empty, times.rows() * times.row_values(), times.path, no_time);
  }
  return fmt::format("/{} as {}, {} and .buf", times.path,
                     text::counted(std::ssize(shots) * names.phase_count(), "time grid"), names.pattern());
}

}  // namespace raytrace::exports
