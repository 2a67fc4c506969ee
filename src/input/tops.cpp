#include "input/tops.hpp"

#include <algorithm>

#include "formats/tables/point_table.hpp"
#include "input/digest.hpp"
#include "input/extent.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/sequence.hpp"
#include "input/station_top.hpp"
#include "model/smooth_top.hpp"

namespace raytrace::input {
namespace {

struct Nodes {
  std::vector<double> x, z;
};

Nodes read_listed_nodes(const Section& section) {
  Nodes nodes = {values_of(read_sequence(section.get("x", "[0, 5000]"), limits::top_nodes)),
                 values_of(read_sequence(section.get("z", "[400, 600]"), limits::top_nodes))};
  match_lengths(section, nodes.x, nodes.z);
  return nodes;
}

Nodes read_node_file(const Section& section, LengthUnit units) {
  const Value file = section.get("file", "horizon.csv");
  const formats::PointRequest request = {
      file.file(), formats::PointKind::top, units, read_column_names(section), true, section.log()};
  formats::PointTable table = read_input(section, [&] { return formats::read_points(request); });
  if (std::ssize(table.x) > limits::top_nodes) {
    file.fail(fmt::format("{} nodes are past the limit of {}; thin them", table.x.size(), limits::top_nodes));
  }
  file.identify(Digest().add(table.x).add(table.z).text());
  return {std::move(table.x), std::move(table.z)};
}

/// Turns nodes that run from right to left round, and refuses those that are out of order.
void order_nodes(const Value& source, const model::Model& model, Nodes& nodes) {
  std::vector<double>& x = nodes.x;
  if (x.back() < x.front()) {
    std::reverse(x.begin(), x.end());
    std::reverse(nodes.z.begin(), nodes.z.end());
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

TopNodes read_top_nodes(const Value& value, const model::Model& model, LengthUnit units) {
  if (!value.is_map()) value.refuse("a depth, nodes such as {x: [0, 5000], z: [400, 600]}, or {file: ...}");
  const bool in_file = value.has("file");
  const Section section = value.section(in_file ? Words{"file", "columns", "shape", "smooth"}
                                                : Words{"x", "z", "shape", "smooth", "file"});
  const auto shape =
      static_cast<model::Shape>(section.get_or("shape", "spline").choice({"spline", "linear"}));
  Nodes nodes = in_file ? read_node_file(section, units) : read_listed_nodes(section);
  const Value source = section.blame(in_file ? "file" : "x");
  order_nodes(source, model, nodes);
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

model::Top read_top(const Value& value, const model::Model& model, LengthUnit units) {
  if (value.is("stations")) return top_through_stations(value, model);
  if (value.is_number()) return model::flat_top(model.frame.model_z(value.number()), model.width);
  TopNodes nodes = read_top_nodes(value, model, units);
  require_span(nodes.source, model, nodes.x);
  for (double& x : nodes.x) x = model.frame.model_x(x);
  for (double& z : nodes.z) z = model.frame.model_z(z);
  return model::smoothed(model::top_through(nodes.x, nodes.z, nodes.shape, model.width), nodes.smooth);
}

void clip_to_top_edge(model::Model& model) {
  const model::Top edge = model::flat_top(0, model.width);
  for (model::Layer& layer : model.layers) {
    if (model::depths_of(layer.top).low < -model.rounding()) layer.top = model::deeper_of(layer.top, edge);
  }
}

}  // namespace raytrace::input
