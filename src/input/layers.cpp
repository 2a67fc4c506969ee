#include <algorithm>
#include <set>

#include "input/earth.hpp"
#include "input/extent.hpp"
#include "input/layer_input.hpp"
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

/// A section's keys, in the order of the resolved survey.
Words around_field_keys(Words before, const Words& after = {}) {
  before.insert(before.end(), std::begin(field_keys), std::end(field_keys));
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

LayerInput open_layer(const Section& section, LengthUnit units, Earth& earth) {
  earth.defaults.push_back({.vs = !section.has("vs"), .density = !section.has("density")});
  return {section,
          open_field(section.get("vp", "2000"), Quantity::vp, units),
          open_if_given(section, Quantity::vs, units),
          open_field(section.get_or("density", default_density), Quantity::density, units),
          open_if_given(section, Quantity::q, units),
          open_anisotropy(section, units)};
}

/// Volumes from SEG-Y each have a frame of their own, so those of one model must be one.
std::optional<model::ToMap> shared_map_frame(const std::vector<LayerInput>& layers) {
  const FieldInput* first = nullptr;
  for (const LayerInput& layer : layers) {
    for (const FieldInput* field : layer.grids()) {
      const Extent& own = *field->extent;
      if (!own.to_map) continue;
      if (first == nullptr) first = field;
      const model::ToMap &a = *own.to_map, &b = *first->extent->to_map;
      const auto miss = [&](double x, double y) {
        return std::hypot((a[0] - b[0]) * x + (a[1] - b[1]) * y + a[2] - b[2],
                          (a[3] - b[3]) * x + (a[4] - b[4]) * y + a[5] - b[5]);
      };
      const double worst =
          std::max({miss(own.x.low, own.y.low), miss(own.x.high, own.y.low), miss(own.x.low, own.y.high)});
      if (worst <= 2 * map_rounding) continue;
      field->value.warn(
          fmt::format("its headers put it up to {:.6g} from {} on the map, yet the two are laid over each "
                      "other; cut both to the same inlines and crosslines, or shift one with origin",
                      worst, first->value.path()));
    }
  }
  return first == nullptr ? std::nullopt : first->extent->to_map;
}

/// Left out, x and y are what all the grids share, and z runs from the first layer's grid to the last one's.
void read_extent(const Section& section, const std::vector<LayerInput>& layers, Earth& earth) {
  std::optional<Range> x, y;
  for (const LayerInput& layer : layers) {
    if (const std::optional<Extent> own = layer.extent()) x = own->x.within(x.value_or(own->x));
    for (const FieldInput* field : layer.grids()) {
      if (const Range own = field->extent->y; !own.empty()) y = own.within(y.value_or(own));
    }
  }
  const std::optional<Extent> first = layers.front().extent();
  const std::optional<Extent> last = layers.back().extent();
  const Range z = first && last ? Range{first->z.low, last->z.high} : Range{};
  const Range across = y || section.has("y") ? read_span(section, "y", y.value_or(Range{})) : Range{};
  require_flat_earth(section);
  earth.to_map = shared_map_frame(layers);
  const Extent extent = {read_span(section, "x", x.value_or(Range{})), read_span(section, "z", z), across,
                         earth.to_map};
  set_extent(earth.model, extent.x, extent.z);
  if (!across.empty()) set_breadth(earth.model, across);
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
    if (i > 0) {
      refuse_crossing(top, model, i);
      warn_of_lens(top, model, tops);
    }
    warn_of_top_outside(top, model, i == 0, model::depths_of(model.layers[i].top).low);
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

  const auto anisotropy = make_anisotropy(std::move(input.anisotropy), model, layer);

  std::size_t count = std::max({vp.pieces.size(), vs.pieces.size(), density.pieces.size(), q.pieces.size()});
  if (anisotropy) {
    count = std::max({count, anisotropy->epsilon.pieces.size(), anisotropy->delta.pieces.size(),
                      anisotropy->gamma.pieces.size(), anisotropy->tilt.pieces.size()});
  }
  model::Layer& made = model.layers[layer];
  for (std::size_t i = 0; i < count; ++i) {
    const double right = i + 1 == count ? model.width : made.top.pieces[i].right;
    made.blocks.push_back({right, vp.over(i), vs.over(i), density.over(i), q.over(i)});
    if (!anisotropy) continue;
    made.blocks.back().anisotropy = std::make_shared<physics::Anisotropy<model::Field>>(
        physics::Anisotropy<model::Field>{anisotropy->epsilon.over(i),
                                          anisotropy->delta.over(i),
                                          anisotropy->gamma.over(i),
                                          anisotropy->tilt.over(i),
                                          {},
                                          anisotropy->by_eta});
  }
  return vp.nodes;
}

void check_fields(const Section& section, const Model& model, int layer) {
  const auto check = [&](std::string_view key, Quantity quantity, model::Field Block::*field) {
    const std::optional<Value> value = section.find(key);
    if (!value || (model.layers[layer].blocks.front().*field).grid != nullptr) return;
    check_least_value(*value, quantity, model, model::lowest(model, layer, field));
  };
  check("vp", Quantity::vp, &Block::vp);
  check("vs", Quantity::vs, &Block::vs);
  check("density", Quantity::density, &Block::density);
  check("q", Quantity::q, &Block::quality);

  if (section.has("vs"))
    check_vs_below_vp(section, model, layer, model::lowest(model, layer, &Block::vp, &Block::vs));
  refuse_unstable_rock(section, model, layer);
}

Earth build(const Section& section, const std::vector<Section>& layers, std::vector<std::string> names,
            LengthUnit units) {
  Earth earth;
  Model& model = earth.model;
  model.formations = std::move(names);
  std::vector<LayerInput> inputs;
  inputs.reserve(layers.size());
  for (const Section& layer : layers) inputs.push_back(open_layer(layer, units, earth));
  read_extent(section, inputs, earth);
  section.reading().is_3d = model.is_3d();
  if (model.is_3d()) {
    build_layers3d(inputs, units, earth);
    return earth;
  }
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

void warn_of_top_outside(const Value& top, const Model& model, bool is_surface, double highest) {
  if (is_surface && highest < -model.rounding()) {
    top.warn(
        fmt::format("the surface rises to z = {:.6g} and is cut off at the model's top edge; start model.z "
                    "there to keep it whole",
                    model.frame.survey_z(highest)));
  }
  if (highest >= model.height)
    top.warn("this lies wholly at or below the model's bottom edge; no ray enters the layer");
}

void check_least_value(const Value& field, Quantity quantity, const Model& model, const model::Spot& least) {
  const bool allowed = quantity == Quantity::vs ? least.value >= -limits::least_speed : least.value > 0;
  if (!allowed) refuse_field_value(field, quantity, least.value, position_of(model, least));
}

void check_vs_below_vp(const Section& section, const Model& model, int layer, const model::Spot& least) {
  if (least.value > 0) return;
  const auto speed = [&](physics::Wave wave) {
    return model.is_3d() ? model.velocity(wave, layer, {least.x, least.y, least.z})
                         : model.velocity(wave, layer, {least.x, least.z});
  };
  section.blame("vs").fail(
      fmt::format("at {} it is {:.6g} and vp is {:.6g}, but vs must be less than vp; check "
                  "whether the two are swapped",
                  position_of(model, least), speed(physics::Wave::s), speed(physics::Wave::p)));
}

Earth read_plain_model(const Value& value, LengthUnit units) {
  // `layers` and `file` are listed so that a misspelling of them is recognised.
  const Section section = value.section(
      around_field_keys({"x", "y", "z", "earth"}, {"reflectors", "perturbation", "layers", "file"}));
  return build(section, {section}, {"layer1"}, units);
}

Earth read_layered_model(const Value& value, LengthUnit units) {
  for (const std::string_view key : field_keys) {
    if (value.has(key)) value.fail(fmt::format("it has both layers and {0}; give {0} in each layer", key));
  }
  const Section section = value.section({"x", "y", "z", "earth", "layers", "reflectors", "perturbation"});
  std::vector<Section> layers;
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Value& item : section.get("layers", "[]").items(limits::layers)) {
    layers.push_back(item.section(around_field_keys({"name", "top"})));
    const Value name = layers.back().get_or("name", fmt::format("layer{}", layers.size()));
    names.push_back(name.name());
    if (!taken.insert(names.back()).second) name.refuse("different from the other layers' names");
    if (names.back() == "surface" && layers.size() > 1)
      name.refuse("another name, as that is the top of the model");
  }
  return build(section, layers, std::move(names), units);
}

}  // namespace raytrace::input
