#include "layer_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/text.hpp"
#include "model/formation_ranges.hpp"
#include "model/formations.hpp"
#include "model/reflector.hpp"
#include "model/rock_shapes.hpp"

namespace raytrace::app {
namespace {

using Row = std::vector<std::string>;

/// Of a longer list only so many from each end are shown, and one row for all between.
constexpr int layers_at_each_end = 10;
/// A spline of float32 gives a fluid's zeros back only to this share of its largest value.
constexpr double ripple_share = 1e-6;

std::string range_text(const model::Range& range, double rounding = 0) {
  if (range.empty()) return "-";
  const auto number = [&](double value) {
    return fmt::format("{:.6g}", std::abs(value) <= rounding ? 0 : value);
  };
  const std::string low = number(range.low), high = number(range.high);
  return low == high ? low : low + " to " + high;
}

/// Of the formations from `first` up to `end`.
Row row_of(const survey::Survey& survey, int first, int end) {
  const model::Model& model = survey.model;
  const model::FormationRanges ranges = model::ranges_of(model, first, end);
  const auto marked = [&](const model::Range& range, bool survey::Defaults::*property) {
    const auto defaults =
        std::ranges::count(std::span(survey.defaults).subspan(first, end - first), true, property);
    std::string cell = range_text(range, ripple_share * range.high);
    if (defaults == 0 || range.empty()) return cell;
    return cell + (defaults == end - first ? " (default)" : " (some default)");
  };
  const std::string& usual = survey.usual_names[first];
  const std::string name = text::excerpt(model.formations[first]) + (usual.empty() ? "" : " (" + usual + ")");
  Row row = {end - first == 1 ? name : fmt::format("({} more)", end - first),
             range_text(ranges.top, model.rounding()),
             ranges.vp.empty() ? "no thickness" : range_text(ranges.vp),
             marked(ranges.vs, &survey::Defaults::vs), marked(ranges.density, &survey::Defaults::density)};
  if (!model.is_anisotropic()) return row;
  const auto [epsilon, delta, gamma] = model::thomsen_ranges(model, first, end);
  for (const model::Range& range : {epsilon, delta, gamma})
    row.push_back(range_text(range, physics::least_anisotropy));
  return row;
}

std::vector<Row> reflector_rows(const survey::Survey& survey) {
  const model::Model& model = survey.model;
  const std::string_view unit = name_of(survey.units);
  std::vector<Row> rows = {
      {"reflector", fmt::format("x ({})", unit), fmt::format("depth ({})", unit), "coefficient"}};
  for (const model::Reflector& reflector : model.reflectors) {
    const auto [left, right] = model::tips_of(reflector);
    const model::Range depths = model::depths_of(reflector.curve);
    rows.push_back(
        {text::excerpt(reflector.name),
         range_text({model.frame.survey_x(left.x), model.frame.survey_x(right.x)}, model.rounding()),
         range_text({model.frame.survey_z(depths.low), model.frame.survey_z(depths.high)}, model.rounding()),
         fmt::format("{:.6g}", reflector.coefficient)});
  }
  return rows;
}

std::vector<Row> reflector_rows_3d(const survey::Survey& survey) {
  const model::Model& model = survey.model;
  const physics::Frame& frame = model.frame;
  const auto heading = [&](const char* name) { return fmt::format("{} ({})", name, name_of(survey.units)); };
  std::vector<Row> rows = {{"reflector", heading("x"), heading("y"), heading("depth"), "coefficient"}};
  for (const model::Reflector& reflector : model.reflectors) {
    constexpr int parts = 64;  // the surface's own bounds may be loose
    model::Range depths;
    for (int i = 0; i <= parts; ++i) {
      for (int j = 0; j <= parts; ++j) {
        depths.take(frame.survey_z(
            reflector.surface.at(std::lerp(reflector.low.x, reflector.high.x, 1.0 * i / parts),
                                 std::lerp(reflector.low.z, reflector.high.z, 1.0 * j / parts))));
      }
    }
    rows.push_back(
        {text::excerpt(reflector.name),
         range_text({frame.survey_x(reflector.low.x), frame.survey_x(reflector.high.x)}, model.rounding()),
         range_text({frame.survey_y(reflector.low.z), frame.survey_y(reflector.high.z)}, model.rounding()),
         range_text(depths, model.rounding()), fmt::format("{:.6g}", reflector.coefficient)});
  }
  return rows;
}

std::string as_comments(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  std::string table;
  for (const Row& row : rows) {
    table += "# ";
    for (std::size_t i = 0; i < row.size(); ++i) table += fmt::format("{:<{}}", row[i], widths[i]);
    table += '\n';
  }
  return table;
}

}  // namespace

std::string layer_table(const survey::Survey& survey) {
  const std::string_view unit = name_of(survey.units);
  std::vector<Row> rows = {{"layer", fmt::format("top ({})", unit), fmt::format("vp ({}/s)", unit),
                            fmt::format("vs ({}/s)", unit), "density (kg/m3)"}};
  if (survey.model.is_anisotropic()) rows[0].insert(rows[0].end(), {"epsilon", "delta", "gamma"});
  const int count = model::formation_count(survey.model);
  for (int first = 0, end = 0; first < count; first = end) {
    end = first == layers_at_each_end ? std::max(first + 1, count - layers_at_each_end) : first + 1;
    rows.push_back(row_of(survey, first, end));
  }
  if (survey.model.reflectors.empty()) return as_comments(rows);
  return as_comments(rows) +
         as_comments(survey.model.is_3d() ? reflector_rows_3d(survey) : reflector_rows(survey));
}

}  // namespace raytrace::app
