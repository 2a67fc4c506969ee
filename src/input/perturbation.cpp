#include "input/perturbation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "input/anisotropy.hpp"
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
#include "model/volumes.hpp"

namespace raytrace::input {
namespace {

const char* axes_of(const model::Model& model) { return model.is_3d() ? "[x, y, z]" : "[x, z]"; }

/// Fills in the counts of `nodes`.
std::vector<double> read_coefficients(const Value& values, const model::Model& model,
                                      model::NodeGrid& nodes) {
  const std::shared_ptr<const formats::Array> array = read_array(values);
  const std::vector<std::int64_t>& shape = array->shape;
  const std::size_t rank = model.is_3d() ? 3 : 2;
  if (shape.size() != rank || std::ranges::min(shape) < 2 ||
      std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>()) > limits::unknowns) {
    values.fail(fmt::format("give a {}-D array, with axes {}, of at least 2 x 2{} and at most {} values",
                            rank, axes_of(model), model.is_3d() ? " x 2" : "", limits::unknowns));
  }
  nodes.x.count = shape.front();
  nodes.y.count = model.is_3d() ? shape[1] : 0;
  nodes.z.count = shape.back();
  std::vector<double> coefficients;
  for (std::int64_t node = 0; node < nodes.size(); ++node) {
    const std::int64_t column = node / nodes.z.count;
    const std::int64_t i = column / nodes.across(), j = column % nodes.across(), k = node % nodes.z.count;
    const double u = coefficients.emplace_back(
        array->at_byte(i * array->strides[0] + j * array->strides[1] + k * array->strides[rank - 1]));
    if (std::abs(u) <= limits::perturbation) continue;
    values.fail(fmt::format(
        "[{}]{}[{}] is {}, but must be within +-{}; these are logarithms, so 0.05 makes vp 5% faster", i,
        model.is_3d() ? fmt::format("[{}]", j) : "", k, u, limits::perturbation));
  }
  if (values.node().kind == Node::Kind::array) spell_out(values.node());
  Digest digest;
  if (model.is_3d()) digest.add(static_cast<double>(nodes.y.count));
  values.identify(digest.add(static_cast<double>(nodes.z.count)).add(coefficients).text());
  return coefficients;
}

void place_nodes(const Section& section, const model::Model& model, model::NodeGrid& nodes) {
  const physics::Frame& frame = model.frame;
  const Vec<double, 3> spacing = read_node_spacings(section.get("spacing", "10"), model);
  const Value given = section.get_or("origin", "{}");
  const Section origin = model.is_3d() ? given.section({"x", "y", "z"}) : given.section({"x", "z"});
  nodes.x = {nodes.x.count, frame.model_x(origin.get_or("x", frame.x0).number()), spacing.x};
  if (model.is_3d())
    nodes.y = {nodes.y.count, frame.model_y(origin.get_or("y", frame.y0).number()), spacing.y};
  nodes.z = {nodes.z.count, frame.model_z(origin.get_or("z", frame.z0).number()), spacing.z};
}

void require_cover(const Section& section, const model::Model& model, const model::NodeGrid& nodes) {
  const Vec<model::Range, 3> box = model::bounding_box(model, nodes.formation);
  const auto require = [&](char name, const model::Axis& axis, const model::Range& span, double origin) {
    if (span.empty() || covers({axis.origin, axis.last()}, span)) return;
    section.fail(fmt::format(
        "the nodes run from {} = {:.10g} to {:.10g}, but are needed from {:.10g} to {:.10g}; check their "
        "spacing and origin, and that the values' axes are {}",
        name, origin + axis.origin, origin + axis.last(), origin + span.low, origin + span.high,
        axes_of(model)));
  };
  require('x', nodes.x, box.x, model.frame.x0);
  if (model.is_3d()) require('y', nodes.y, box.y, model.frame.y0);
  require('z', nodes.z, box.z, model.frame.z0);
}

void refuse_dip(const Section& section, const model::Model& model, const std::optional<model::Spot>& dip) {
  if (!dip) return;
  section.fail(
      fmt::format("it takes vp to 0 at {}; make it smaller, or give bounds", position_of(model, *dip)));
}

/// `spot` is where vp less vs is least.
void refuse_vp_below_vs(const Section& section, const model::Model& model, const model::Spot& spot) {
  if (spot.value > 0) return;
  section.fail(
      fmt::format("it takes vp below vs at {}; make it smaller, or lower vs", position_of(model, spot)));
}

/// A vs that the survey leaves out follows vp, and one that it gives must stay under it.
void settle_layer(const Section& section, Earth& earth, int layer) {
  model::Model& model = earth.model;
  const model::Region region(model, layer);
  if (region.empty()) return;
  const model::Field vp = model.layers[layer].blocks.front().vp;
  refuse_dip(section, model, model::find_dip(vp, region, section.context().stop));
  if (earth.defaults[model.layers[layer].formation].vs) {
    for (model::Block& block : model.layers[layer].blocks) block.vs = scaled_field(vp, default_vs_per_vp);
  } else {
    refuse_vp_below_vs(section, model, model::lowest(model, layer, &model::Block::vp, &model::Block::vs));
  }
}

void settle_layer_3d(const Section& section, Earth& earth, int index) {
  model::Model& model = earth.model;
  const model::Region3d region(model, index);
  if (region.empty()) return;
  model::Layer3d& layer = model.layers3d[index];
  refuse_dip(section, model, model::find_dip(layer.vp, region, section.context().stop));
  if (earth.defaults[index].vs) {
    layer.vs = model::scaled_volume(layer.vp, default_vs_per_vp);
  } else {
    refuse_vp_below_vs(section, model, model::lowest(model, index, layer.vp, &layer.vs, section.context()));
  }
}

void read_perturbation(const Section& section, Earth& earth) {
  model::Model& model = earth.model;
  model::Perturbation perturbation;
  const std::vector<double> coefficients =
      read_coefficients(section.get("values", model.is_3d() ? "[[[0, 0.1], [0, 0.1]], [[0, 0.1], [0, 0.1]]]"
                                                            : "[[0, 0.1], [0, 0.1]]"),
                        model, perturbation.nodes);
  perturbation.coefficients = coefficients;
  place_nodes(section, model, perturbation.nodes);
  if (const std::optional<Value> bounds = section.find("bounds")) perturbation.bounds = read_bounds(*bounds);

  const std::optional<Value> named = section.find("layer");
  const int first = named ? earth.formation_named(*named) : 0;
  const int end = named ? first + 1 : model::formation_count(model);
  for (int formation = first; formation < end; ++formation) {
    perturbation.nodes.formation = formation;
    require_cover(section, model, perturbation.nodes);
    read_input(section, [&] { model::perturb(model, perturbation, section.context()); });
  }
  for (int layer = model::first_layer_of(model, first); layer < model::first_layer_of(model, end); ++layer) {
    (model.is_3d() ? settle_layer_3d : settle_layer)(section, earth, layer);
    refuse_unstable_rock(section, model, layer);
  }
}

}  // namespace

model::Range read_bounds(const Value& value) {
  const std::vector<Value> ends = value.is_list() ? value.items(limits::survey_values) : std::vector<Value>{};
  if (ends.size() != 2 || ends[0].number() < 0 || ends[0].number() >= ends[1].number())
    value.refuse("the least and the greatest vp, such as [300, 6000]");
  return {ends[0].number(), ends[1].number()};
}

Vec<double, 3> read_node_spacings(const Value& value, const model::Model& model) {
  if (model.is_3d()) return read_spacings_3d(value);
  const Vec<double, 2> in_plane = read_spacings(value);
  return {in_plane.x, huge<double>, in_plane.z};
}

void read_perturbations(const Value& value, Earth& earth) {
  model::Model& model = earth.model;
  if (model.frame.radius != 0) value.fail("this is for a flat earth; remove it, or set earth: flat");
  for (const Value& item : value.is_map() ? std::vector{value} : value.items(limits::layers))
    read_perturbation(item.section({"layer", "origin", "spacing", "bounds", "values"}), earth);
  model.picture = model.layer_count() == 1 ? model::node_picture(model, nullptr) : nullptr;
}

Node perturbation_item(const survey::Survey& survey, const model::NodeGrid& nodes,
                       std::span<const double> coefficients) {
  const physics::Frame& frame = survey.model.frame;
  const std::optional<model::Range>& bounds = survey.inversion->bounds;
  const auto source = source_in_memory();
  const auto point = [&](double x, double y, double z) {
    return fmt::format("{{x: {}, {}z: {}}}", x, survey.model.is_3d() ? fmt::format("y: {}, ", y) : "", z);
  };
  Node item =
      parse_yaml(fmt::format("{{layer: '', origin: {}, spacing: {}, {}values: []}}",
                             point(frame.survey_x(nodes.x.origin), frame.survey_y(nodes.y.origin),
                                   frame.survey_z(nodes.z.origin)),
                             point(nodes.x.spacing, nodes.y.spacing, nodes.z.spacing),
                             bounds ? fmt::format("bounds: [{}, {}], ", bounds->low, bounds->high) : ""),
                 source);
  item.child("layer")->text = survey.model.formations[nodes.formation];

  constexpr double per_last_digit = 1e6;  // a millionth of vp is about what float32 can trace
  Node list = {.kind = Node::Kind::list, .source = source};
  if (survey.model.is_3d()) list.children = std::vector(nodes.y.count, list);
  std::vector<Node>& sheets = item.child("values")->children;
  sheets.assign(nodes.x.count, list);
  for (std::int64_t i = 0; i < nodes.size(); ++i) {
    const std::int64_t column = i / nodes.z.count;
    Node& sheet = sheets[column / nodes.across()];
    const double rounded = std::round(coefficients[i] * per_last_digit) / per_last_digit;
    (survey.model.is_3d() ? sheet.children[column % nodes.across()] : sheet)
        .children.push_back({.kind = Node::Kind::scalar, .source = source, .text = spell(rounded)});
  }
  return item;
}

}  // namespace raytrace::input
