#include "layer_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"
#include "input/earth.hpp"
#include "model/formation_ranges.hpp"
#include "model/formations.hpp"

namespace raytrace::app {
namespace {

using Row = std::array<std::string, 5>;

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

bool states_density(input::Node& given, int formation) {
  input::Node* layers = given.child("layers");
  const bool listed = layers != nullptr && formation < std::ssize(layers->children);
  const input::Node* density = (listed ? layers->children[formation] : given).child("density");
  return density != nullptr && density->kind != input::Node::Kind::null;
}

/// Of the formations from `first` up to `end`.
Row row_of(const model::Model& model, input::Node& given, int first, int end) {
  const model::FormationRanges ranges = model::ranges_of(model, first, end);
  int default_vs = 0, default_density = 0;
  for (int formation = first; formation < end; ++formation) {
    const model::Block& block = model.layers[model::first_layer_of(model, formation)].blocks.front();
    default_vs += block.vs.owner == block.vp.owner ? 1 : 0;
    default_density += states_density(given, formation) ? 0 : 1;
  }
  // A model file has no such key, and gives densities of its own or none.
  if (range_text(ranges.density) != range_text({input::default_density, input::default_density}) &&
      given.child("file") != nullptr) {
    default_density = 0;
  }
  const auto marked = [&](const model::Range& range, int defaults) {
    std::string cell = range_text(range, ripple_share * range.high);
    if (defaults == 0 || range.empty()) return cell;
    return cell + (defaults == end - first ? " (default)" : " (some default)");
  };
  return {end - first == 1 ? text::excerpt(model.formations[first]) : fmt::format("({} more)", end - first),
          range_text(ranges.top, model.rounding()),
          ranges.vp.empty() ? "no thickness" : range_text(ranges.vp), marked(ranges.vs, default_vs),
          marked(ranges.density, default_density)};
}

}  // namespace

std::string layer_table(const survey::Survey& survey, input::Node given) {
  const std::string_view unit = name_of(survey.units);
  std::vector<Row> rows = {{"layer", fmt::format("top ({})", unit), fmt::format("vp ({}/s)", unit),
                            fmt::format("vs ({}/s)", unit), "density (kg/m3)"}};
  const int count = model::formation_count(survey.model);
  for (int first = 0, end = 0; first < count; first = end) {
    end = first == layers_at_each_end ? std::max(first + 1, count - layers_at_each_end) : first + 1;
    rows.push_back(row_of(survey.model, given, first, end));
  }

  std::array<std::size_t, std::tuple_size_v<Row>> widths = {};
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

}  // namespace raytrace::app
