#include "input/perturbation.hpp"

#include <cmath>

#include "input/arrays.hpp"
#include "input/digest.hpp"
#include "input/extent.hpp"
#include "input/grid_source.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/resolved.hpp"
#include "input/yaml_reader.hpp"
#include "model/bounds.hpp"
#include "model/fields.hpp"
#include "model/formations.hpp"
#include "model/perturbation.hpp"
#include "model/picture.hpp"

namespace raytrace::input {
namespace {

/// Fills in the counts of `nodes`.
std::vector<double> read_coefficients(const Value& values, model::NodeGrid& nodes) {
  const std::shared_ptr<const formats::Array> array = read_array(values);
  const std::vector<std::int64_t>& shape = array->shape;
  if (shape.size() != 2 || shape[0] < 2 || shape[1] < 2 || shape[0] * shape[1] > limits::unknowns) {
    values.fail(fmt::format("give a 2-D array, with axes [x, z], of at least 2 x 2 and at most {} values",
                            limits::unknowns));
  }
  nodes.x.count = shape[0];
  nodes.z.count = shape[1];
  std::vector<double> coefficients;
  for (std::int64_t i = 0; i < shape[0]; ++i) {
    for (std::int64_t k = 0; k < shape[1]; ++k) {
      const double u =
          coefficients.emplace_back(array->at_byte(i * array->strides[0] + k * array->strides[1]));
      if (std::abs(u) <= limits::perturbation) continue;
      values.fail(fmt::format(
          "[{}][{}] is {}, but must be within +-{}; these are logarithms, so 0.05 makes vp 5% faster", i, k,
          u, limits::perturbation));
    }
  }
  if (values.node().kind == Node::Kind::array) spell_out(values.node());
  values.identify(Digest().add(static_cast<double>(shape[1])).add(coefficients).text());
  return coefficients;
}

void place_nodes(const Section& section, const physics::Frame& frame, model::NodeGrid& nodes) {
  const Vec<double, 2> spacing = read_spacings(section.get("spacing", "10"));
  const Section origin = section.get_or("origin", "{}").section({"x", "z"});
  nodes.x = {nodes.x.count, frame.model_x(origin.get_or("x", frame.x0).number()), spacing.x};
  nodes.z = {nodes.z.count, frame.model_z(origin.get_or("z", frame.z0).number()), spacing.z};
}

void require_cover(const Section& section, const model::Model& model, const model::NodeGrid& nodes) {
  const Vec<model::Range, 2> box = model::bounding_box(model, nodes.formation);
  const auto require = [&](char name, const model::Axis& axis, const model::Range& span, double origin) {
    if (span.empty() || covers({axis.origin, axis.last()}, span)) return;
    section.fail(fmt::format(
        "the nodes run from {} = {:.10g} to {:.10g}, but are needed from {:.10g} to {:.10g}; check their "
        "spacing and origin, and that the values' axes are [x, z]",
        name, origin + axis.origin, origin + axis.last(), origin + span.low, origin + span.high));
  };
  require('x', nodes.x, box.x, model.frame.x0);
  require('z', nodes.z, box.z, model.frame.z0);
}

/// A vs that the survey leaves out follows vp, and one that it gives must stay under it.
void settle_layer(const Section& section, Earth& earth, int layer) {
  model::Model& model = earth.model;
  const model::Region region(model, layer);
  if (region.empty()) return;
  const model::Field vp = model.layers[layer].blocks.front().vp;
  if (const std::optional<model::Spot> dip = model::find_dip(vp, region, section.context().stop)) {
    section.fail(
        fmt::format("it takes vp to 0 at {}; make it smaller, or give bounds", position_of(model, *dip)));
  }
  if (earth.defaults[model.layers[layer].formation].vs) {
    for (model::Block& block : model.layers[layer].blocks) block.vs = scaled_field(vp, default_vs_per_vp);
  } else if (const model::Spot spot = model::lowest(model, layer, &model::Block::vp, &model::Block::vs);
             spot.value <= 0) {
    section.fail(
        fmt::format("it takes vp below vs at {}; make it smaller, or lower vs", position_of(model, spot)));
  }
}

void read_perturbation(const Section& section, Earth& earth) {
  model::Model& model = earth.model;
  model::Perturbation perturbation;
  const std::vector<double> coefficients =
      read_coefficients(section.get("values", "[[0, 0.1], [0, 0.1]]"), perturbation.nodes);
  perturbation.coefficients = coefficients;
  place_nodes(section, model.frame, perturbation.nodes);
  if (const std::optional<Value> bounds = section.find("bounds")) perturbation.bounds = read_bounds(*bounds);

  const std::optional<Value> named = section.find("layer");
  const int first = named ? earth.formation_named(*named) : 0;
  const int end = named ? first + 1 : model::formation_count(model);
  for (int formation = first; formation < end; ++formation) {
    perturbation.nodes.formation = formation;
    require_cover(section, model, perturbation.nodes);
    read_input(section, [&] { model::perturb(model, perturbation, section.context()); });
  }
  for (int layer = model::first_layer_of(model, first); layer < model::first_layer_of(model, end); ++layer)
    settle_layer(section, earth, layer);
}

}  // namespace

model::Range read_bounds(const Value& value) {
  const std::vector<Value> ends = value.is_list() ? value.items(limits::survey_values) : std::vector<Value>{};
  if (ends.size() != 2 || ends[0].number() < 0 || ends[0].number() >= ends[1].number())
    value.refuse("the least and the greatest vp, such as [300, 6000]");
  return {ends[0].number(), ends[1].number()};
}

void read_perturbations(const Value& value, Earth& earth) {
  model::Model& model = earth.model;
  if (model.frame.radius != 0) value.fail("this is for a flat earth; remove it, or set earth: flat");
  for (const Value& item : value.is_map() ? std::vector{value} : value.items(limits::layers))
    read_perturbation(item.section({"layer", "origin", "spacing", "bounds", "values"}), earth);
  model.picture = model.layers.size() == 1 ? model::node_picture(model, nullptr) : nullptr;
}

Node perturbation_item(const survey::Survey& survey, const model::NodeGrid& nodes,
                       std::span<const double> coefficients) {
  const physics::Frame& frame = survey.model.frame;
  const std::optional<model::Range>& bounds = survey.inversion->bounds;
  const auto source = source_in_memory();
  Node item = parse_yaml(
      fmt::format("{{layer: '', origin: {{x: {}, z: {}}}, spacing: {{x: {}, z: {}}}, {}values: []}}",
                  frame.survey_x(nodes.x.origin), frame.survey_z(nodes.z.origin), nodes.x.spacing,
                  nodes.z.spacing,
                  bounds ? fmt::format("bounds: [{}, {}], ", bounds->low, bounds->high) : ""),
      source);
  item.child("layer")->text = survey.model.formations[nodes.formation];

  constexpr double per_last_digit = 1e6;  // a millionth of vp is about what float32 can trace
  std::vector<Node>& rows = item.child("values")->children;
  rows.assign(nodes.x.count, {.kind = Node::Kind::list, .source = source});
  for (std::int64_t i = 0; i < nodes.size(); ++i) {
    const double rounded = std::round(coefficients[i] * per_last_digit) / per_last_digit;
    rows[i / nodes.z.count].children.push_back(
        {.kind = Node::Kind::scalar, .source = source, .text = spell(rounded)});
  }
  return item;
}

}  // namespace raytrace::input
