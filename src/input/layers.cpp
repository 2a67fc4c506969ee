#include <algorithm>
#include <set>

#include "input/earth.hpp"
#include "input/extent.hpp"
#include "input/field.hpp"
#include "input/limits.hpp"
#include "input/tops.hpp"
#include "model/bounds.hpp"
#include "model/fields.hpp"
#include "model/picture.hpp"
#include "model/top.hpp"

// Models whose fields the survey itself gives: `layers`, or one layer with no name.
namespace raytrace::input {
namespace {

using formats::Quantity;
using model::Block;
using model::Model;
using model::Range;

struct LayerInput {
  Section section;
  FieldInput vp;
  std::optional<FieldInput> vs;
  FieldInput density;
  std::optional<FieldInput> q;

  /// That of the grid that may give the model's.
  std::optional<Extent> extent() const {
    for (const FieldInput* field : {&vp, vs ? &*vs : nullptr, &density, q ? &*q : nullptr}) {
      if (field != nullptr && field->extent) return field->extent;
    }
    return std::nullopt;
  }
};

LayerInput open_layer(const Section& section, LengthUnit units, Earth& earth) {
  earth.defaults.push_back({.vs = !section.has("vs"), .density = !section.has("density")});
  const auto optional = [&](std::string_view key, Quantity quantity) -> std::optional<FieldInput> {
    if (const std::optional<Value> value = section.find(key)) return open_field(*value, quantity, units);
    return std::nullopt;
  };
  return {section, open_field(section.get("vp", "2000"), Quantity::vp, units), optional("vs", Quantity::vs),
          open_field(section.get_or("density", default_density), Quantity::density, units),
          optional("q", Quantity::q)};
}

/// Left out, x is what all the grids share, and z runs from the first layer's grid to the last one's.
void read_extent(const Section& section, const std::vector<LayerInput>& layers, Model& model) {
  require_flat_earth(section);
  std::optional<Range> x;
  for (const LayerInput& layer : layers) {
    if (const std::optional<Extent> own = layer.extent()) x = own->x.within(x.value_or(own->x));
  }
  const std::optional<Extent> first = layers.front().extent();
  const std::optional<Extent> last = layers.back().extent();
  const Range z = first && last ? Range{first->z.low, last->z.high} : Range{};
  const Extent extent = {read_span(section, "x", x.value_or(Range{})), read_span(section, "z", z)};
  set_extent(model, extent.x, extent.z);
  if (Memo* memo = section.reading().memo) memo->set_extent(extent);
}

void refuse_crossing(const Value& top, const Model& model, std::size_t layer) {
  const model::Thickness gap = model::least_thickness(model.layers[layer - 1].top, model.layers[layer].top);
  if (gap.size >= -model.rounding()) return;
  top.fail(fmt::format(
      "the top of '{}' lies {:.4g} above that of '{}' at x = {:.10g}. Tops may touch but not "
      "cross: list the layers from the top down, where a spline overshoots add nodes or "
      "use shape: linear, and give tops that touch the same smooth",
      model.formations[layer], -gap.size, model.formations[layer - 1], model.frame.survey_x(gap.x)));
}

void warn_of_lens(const Value& top, const Model& model, const std::vector<model::SmoothedTop>& tops) {
  const std::size_t layer = tops.size() - 1;
  const std::optional<double> x = model::find_lens(tops[layer - 1], tops[layer], model.rounding());
  if (!x) return;
  top.warn(fmt::format(
      "the tops of '{}' and '{}' touch at x = {:.6g}, but have a smooth of {:g} and {:g}, which would open a "
      "lens. Both follow one of the two there; give tops that touch the same smooth",
      model.formations[layer - 1], model.formations[layer], model.frame.survey_x(*x), tops[layer - 1].sigma,
      tops[layer].sigma));
}

void read_tops(const std::vector<LayerInput>& layers, LengthUnit units, Model& model) {
  std::vector<model::SmoothedTop> tops;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Section& section = layers[i].section;
    model.layers.push_back({.top = model::flat_top(0, model.width), .formation = static_cast<int>(i)});
    if (i == 0 && !section.has("top")) {
      tops.emplace_back(model.layers[i].top, 0);
      continue;
    }
    const Value top = section.get("top", "500");
    tops.push_back(top.read_once([&] { return read_top(top, model, units); }));
    model.layers[i].top = tops.back().smooth;
    const double highest = model::depths_of(model.layers[i].top).low;
    if (i > 0) {
      refuse_crossing(top, model, i);
      warn_of_lens(top, model, tops);
    }
    if (i == 0 && highest < -model.rounding()) {
      top.warn(
          fmt::format("the surface rises to z = {:.6g} and is cut off at the model's top edge; start model.z "
                      "there to keep it whole",
                      model.frame.survey_z(highest)));
    }
    if (highest >= model.height)
      top.warn("this lies wholly at or below the model's bottom edge; no ray enters the layer");
  }
  std::vector<model::Top> shut = model::with_pinch_outs_shut(tops, model.rounding());
  for (std::size_t i = 0; i < shut.size(); ++i) model.layers[i].top = std::move(shut[i]);
  clip_to_top_edge(model);
}

/// Returns the nodes of vp for the picture, if there are any.
std::shared_ptr<const model::Grid> make_blocks(LayerInput& input, Model& model, int layer) {
  const LayerField vp = make_field(std::move(input.vp), model, layer);
  LayerField vs;
  if (input.vs) {
    vs = make_field(std::move(*input.vs), model, layer);
  } else {
    for (const model::Field& piece : vp.pieces) vs.pieces.push_back(scaled_field(piece, default_vs_per_vp));
  }
  const LayerField density = make_field(std::move(input.density), model, layer);
  const LayerField q = input.q ? make_field(std::move(*input.q), model, layer) : LayerField{.pieces = {{}}};

  const std::size_t count =
      std::max({vp.pieces.size(), vs.pieces.size(), density.pieces.size(), q.pieces.size()});
  model::Layer& made = model.layers[layer];
  for (std::size_t i = 0; i < count; ++i) {
    const double right = i + 1 == count ? model.width : made.top.pieces[i].right;
    made.blocks.push_back({right, vp.over(i), vs.over(i), density.over(i), q.over(i)});
  }
  return vp.nodes;
}

void check_fields(const Section& section, const Model& model, int layer) {
  const auto check = [&](std::string_view key, Quantity quantity, model::Field Block::*field) {
    const std::optional<Value> value = section.find(key);
    if (!value || (model.layers[layer].blocks.front().*field).grid != nullptr) return;
    const model::Spot spot = model::lowest(model, layer, field);
    const bool allowed = quantity == Quantity::vs ? spot.value >= -limits::least_speed : spot.value > 0;
    if (!allowed) refuse_field_value(*value, quantity, spot.value, position_of(model, spot));
  };
  check("vp", Quantity::vp, &Block::vp);
  check("vs", Quantity::vs, &Block::vs);
  check("density", Quantity::density, &Block::density);
  check("q", Quantity::q, &Block::quality);

  if (!section.has("vs")) return;
  const model::Spot spot = model::lowest(model, layer, &Block::vp, &Block::vs);
  if (spot.value > 0) return;
  section.blame("vs").fail(
      fmt::format("at {} it is {:.6g} and vp is {:.6g}, but vs must be less than vp; check "
                  "whether the two are swapped",
                  position_of(model, spot), model.velocity(physics::Wave::s, layer, {spot.x, spot.z}),
                  model.velocity(physics::Wave::p, layer, {spot.x, spot.z})));
}

Earth build(const Section& section, const std::vector<Section>& layers, std::vector<std::string> names,
            LengthUnit units) {
  Earth earth;
  Model& model = earth.model;
  model.formations = std::move(names);
  std::vector<LayerInput> inputs;
  inputs.reserve(layers.size());
  for (const Section& layer : layers) inputs.push_back(open_layer(layer, units, earth));
  read_extent(section, inputs, model);
  read_tops(inputs, units, model);
  for (int i = 0; i < std::ssize(inputs); ++i) {
    std::shared_ptr<const model::Grid> nodes = make_blocks(inputs[i], model, i);
    check_fields(layers[i], model, i);
    if (layers.size() == 1 && model.layers[0].blocks[0].vp.grid != nullptr) {
      model.picture = model::node_picture(model, std::move(nodes));
    }
  }
  return earth;
}

}  // namespace

Earth read_plain_model(const Value& value, LengthUnit units) {
  // `layers` and `file` are listed so that a misspelling of them is recognised.
  const Section section = value.section(
      {"x", "z", "earth", "vp", "vs", "density", "q", "reflectors", "perturbation", "layers", "file"});
  return build(section, {section}, {"layer1"}, units);
}

Earth read_layered_model(const Value& value, LengthUnit units) {
  for (const std::string_view key : field_keys) {
    if (value.has(key)) value.fail(fmt::format("it has both layers and {0}; give {0} in each layer", key));
  }
  const Section section = value.section({"x", "z", "earth", "layers", "reflectors", "perturbation"});
  std::vector<Section> layers;
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Value& item : section.get("layers", "[]").items(limits::layers)) {
    layers.push_back(item.section({"name", "top", "vp", "vs", "density", "q"}));
    const Value name = layers.back().get_or("name", fmt::format("layer{}", layers.size()));
    names.push_back(name.name());
    if (!taken.insert(names.back()).second) name.refuse("different from the other layers' names");
    if (names.back() == "surface" && layers.size() > 1)
      name.refuse("another name, as that is the top of the model");
  }
  return build(section, layers, std::move(names), units);
}

}  // namespace raytrace::input
