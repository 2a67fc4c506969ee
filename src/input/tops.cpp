#include "input/tops.hpp"

#include <algorithm>
#include <cmath>

#include "formats/tables/point_table.hpp"
#include "input/digest.hpp"
#include "input/extent.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/sequence.hpp"
#include "input/station_top.hpp"

namespace raytrace::input {
namespace {

struct Nodes {
  std::vector<double> x, z;
  std::vector<std::int64_t> lines = {};  ///< in their file; empty if they are listed

  /// What a message about one of them starts with.
  std::string place(const Value& source, std::size_t i) const {
    return lines.empty() ? "" : fmt::format("{}:{}: ", source.file().string(), lines[i]);
  }
};

Nodes read_listed_nodes(const Section& section) {
  Nodes nodes = {values_of(read_sequence(section.get("x", "[0, 5000]"), limits::top_nodes)),
                 values_of(read_sequence(section.get("z", "[400, 600]"), limits::top_nodes))};
  match_lengths(section, nodes.x, nodes.z);
  return nodes;
}

/// A horizon starts and ends where its depths do, and may have no gap between.
Nodes without_nulls(const Value& file, const Nodes& rows, std::string_view gap_remedy) {
  Nodes kept;
  for (std::size_t i = 0, next = 0; i < rows.x.size(); ++i) {
    if (std::isnan(rows.z[i])) continue;
    if (!kept.x.empty() && i > next) {
      file.fail(fmt::format("{}the depth is null, which leaves a gap from x = {:.10g} to {:.10g}; {}",
                            rows.place(file, next), kept.x.back(), rows.x[i], gap_remedy));
    }
    kept.x.push_back(rows.x[i]);
    kept.z.push_back(rows.z[i]);
    kept.lines.push_back(rows.lines[i]);
    next = i + 1;
  }
  if (kept.x.size() == rows.x.size()) return kept;
  if (kept.x.size() < 2)
    file.fail(fmt::format("{} has under two depths that are not null; fill them in", file.file().string()));
  file.warn(fmt::format("the depths in {} are null beyond x = {:.10g} and {:.10g}, so the horizon ends there",
                        file.file().string(), kept.x.front(), kept.x.back()));
  return kept;
}

Nodes read_node_file(const Section& section, const model::Model& model, LengthUnit units,
                     std::string_view gap_remedy) {
  const Value file = section.get("file", "horizon.csv");
  const formats::PointRequest request = {
      file.file(),   formats::PointKind::top, units, read_column_names(section), true,
      section.log(), model.frame.survey_z(0)};
  formats::PointTable table = read_input(section, [&] { return formats::read_points(request); });
  if (std::ssize(table.x) > limits::top_nodes) {
    file.fail(fmt::format("{} nodes are past the limit of {}; thin them", table.x.size(), limits::top_nodes));
  }
  Nodes nodes =
      without_nulls(file, {std::move(table.x), std::move(table.z), std::move(table.lines)}, gap_remedy);
  file.identify(Digest().add(nodes.x).add(nodes.z).text());
  return nodes;
}

/// A regional horizon may go on dipping beyond the model's sides, so the limit grows with the distance there.
void refuse_far_nodes(const Value& source, const model::Model& model, const Nodes& nodes) {
  const physics::Frame& frame = model.frame;
  const model::Range depths = {frame.survey_z(0), frame.survey_z(model.height)};
  for (std::size_t i = 0; i < nodes.x.size(); ++i) {
    const double x = frame.model_x(nodes.x[i]), z = nodes.z[i];
    const double aside = std::max({-x, x - model.width, 0.0});
    if (std::max(depths.low - z, z - depths.high) <= limits::node_distance_per_size * model.size() + aside)
      continue;
    source.fail(fmt::format(
        "{}z = {:.10g} at x = {:.10g} is over {:g} times the model's size from its depths, {:.10g} to "
        "{:.10g}; check the units, or remove the node if it stands for no data",
        nodes.place(source, i), z, nodes.x[i], limits::node_distance_per_size, depths.low, depths.high));
  }
}

/// Turns nodes that run from right to left round, and refuses those that are out of order.
void order_nodes(const Value& source, const model::Model& model, Nodes& nodes) {
  std::vector<double>& x = nodes.x;
  if (x.back() < x.front()) {
    std::reverse(x.begin(), x.end());
    std::reverse(nodes.z.begin(), nodes.z.end());
    std::reverse(nodes.lines.begin(), nodes.lines.end());
  }
  for (std::size_t i = 1; i < x.size(); ++i) {
    if (x[i] - x[i - 1] > model.rounding()) continue;
    source.fail(
        fmt::format("x = {:.12g} is next to x = {:.12g}, but the nodes must go one way, with one depth at "
                    "each x; sort them, and give a vertical step a little width",
                    x[i], x[i - 1]));
  }
}

void require_span(const Value& source, const model::Model& model, const std::vector<double>& x) {
  const model::Range needed = {model.frame.x0, model.frame.survey_x(model.width)};
  if (!covers({x.front(), x.back()}, needed)) {
    source.fail(
        fmt::format("the nodes run from x = {:.10g} to {:.10g}, but the model from {:.10g} to {:.10g}; "
                    "add nodes out to its edges, or narrow model.x",
                    x.front(), x.back(), needed.low, needed.high));
  }
}

}  // namespace

TopNodes read_top_nodes(const Value& value, const model::Model& model, LengthUnit units,
                        std::string_view gap_remedy) {
  if (!value.is_map()) value.refuse("a depth, nodes such as {x: [0, 5000], z: [400, 600]}, or {file: ...}");
  const bool in_file = value.has("file");
  const Section section = value.section(in_file ? Words{"file", "columns", "shape", "smooth"}
                                                : Words{"x", "z", "shape", "smooth", "file"});
  const auto shape =
      static_cast<model::Shape>(section.get_or("shape", "spline").choice({"spline", "linear"}));
  Nodes nodes = in_file ? read_node_file(section, model, units, gap_remedy) : read_listed_nodes(section);
  const Value source = section.blame(in_file ? "file" : "x");
  order_nodes(source, model, nodes);
  refuse_far_nodes(in_file ? source : section.blame("z"), model, nodes);
  return {std::move(nodes.x), std::move(nodes.z), shape, read_boundary_smoothing(section, model), source};
}

double read_boundary_smoothing(const Section& section, const model::Model& model) {
  const std::optional<Value> smooth = section.find("smooth");
  if (!smooth || smooth->number() == 0) return 0;
  const double least = limits::least_boundary_smoothing_per_size * model.size();
  const double most = limits::smoothing_per_size * model.size();
  if (smooth->number() < least || smooth->number() > most) {
    smooth->refuse(
        fmt::format("0, or a length from {:g} to {:g}, which are {:g} and {:g} times the model's size", least,
                    most, limits::least_boundary_smoothing_per_size, limits::smoothing_per_size));
  }
  return smooth->number();
}

model::SmoothedTop read_top(const Value& value, const model::Model& model, LengthUnit units) {
  if (value.is("stations")) return {top_through_stations(value, model), 0};
  if (value.is_number()) return {model::flat_top(model.frame.model_z(value.number()), model.width), 0};
  TopNodes nodes =
      read_top_nodes(value, model, units,
                     "a top has a depth at every x, so fill it in, or remove those rows to bridge the gap");
  require_span(nodes.source, model, nodes.x);
  for (double& x : nodes.x) x = model.frame.model_x(x);
  for (double& z : nodes.z) z = model.frame.model_z(z);
  return {model::top_through(nodes.x, nodes.z, nodes.shape, model.width), nodes.smooth};
}

void clip_to_top_edge(model::Model& model) {
  const model::Top edge = model::flat_top(0, model.width);
  for (model::Layer& layer : model.layers) {
    if (model::depths_of(layer.top).low < -model.rounding()) layer.top = model::deeper_of(layer.top, edge);
  }
}

}  // namespace raytrace::input
