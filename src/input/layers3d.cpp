#include "input/earth.hpp"
#include "input/extent.hpp"
#include "input/grid_source.hpp"
#include "input/layer_input.hpp"
#include "input/surfaces.hpp"
#include "model/bounds.hpp"
#include "model/picture.hpp"
#include "model/volumes.hpp"
#include "model/welding.hpp"

namespace raytrace::input {
namespace {

void refuse_crossing_surfaces(const Value& top, const model::Model& model, int layer) {
  const std::optional<model::Spot> spot =
      find_crossing(model, model.layers3d[layer - 1].top, model.layers3d[layer].top);
  if (!spot) return;
  top.fail(fmt::format(
      "the top of '{}' lies {:.4g} above that of '{}' at {}. Tops may touch but not cross: list the layers "
      "from the top down, end a layer by giving both tops one depth there, as with max() in a formula, and "
      "give tops that touch the same smooth",
      model.formations[layer], spot->value, model.formations[layer - 1], position_of(model, *spot)));
}

void read_surfaces(const std::vector<LayerInput>& inputs, LengthUnit units, Earth& earth) {
  model::Model& model = earth.model;
  for (int i = 0; i < std::ssize(inputs); ++i) {
    const Section& section = inputs[i].section;
    model::Layer3d& layer = model.layers3d.emplace_back();
    if (i == 0 && !section.has("top")) {
      layer.top = model::plane_surface(0, {0, 0}, model::map_of(model));
      continue;
    }
    const Value top = section.get("top", "500");
    layer.top = top.read_once([&] { return read_top_surface(top, earth, units); });
    if (i > 0) refuse_crossing_surfaces(top, model, i);
    // Bounds are a little loose, and a spline overshoots where the ground levels off at the edge.
    constexpr double overshoot = 1e-3;  // of the relief
    const double slack = i == 0 ? overshoot * (layer.top.deepest - layer.top.shallowest) : 0;
    warn_of_top_outside(
        top, model, i == 0,
        layer.top.shallowest < -slack ? layer.top.shallowest : std::max(layer.top.shallowest, 0.0));
  }
  model::weld_touching_tops(model);
  for (int i = 1; i < std::ssize(inputs); ++i)
    model.layers3d[i].first_bounding_top = model::first_bounding_top_of(model, i);
}

bool is_sampled(const Value& field) { return has_nodes(field) || field.has("formula"); }

/// Grids and profiles were checked as they were made.
void check_volumes(const Section& section, const model::Model& model, int index) {
  using formats::Quantity;
  const model::Layer3d& layer = model.layers3d[index];
  const auto check = [&](std::string_view key, Quantity quantity, const model::Volume& volume) {
    const std::optional<Value> value = section.find(key);
    if (value && value->is_map() && !is_sampled(*value))
      check_least_value(*value, quantity, model,
                        model::lowest(model, index, volume, nullptr, section.context()));
  };
  check("vp", Quantity::vp, layer.vp);
  check("vs", Quantity::vs, layer.vs);
  check("density", Quantity::density, layer.density);
  check("q", Quantity::q, layer.quality);
  if (section.has("vs"))
    check_vs_below_vp(section, model, index,
                      model::lowest(model, index, layer.vp, &layer.vs, section.context()));
}

}  // namespace

void build_layers3d(std::vector<LayerInput>& inputs, LengthUnit units, Earth& earth) {
  model::Model& model = earth.model;
  read_surfaces(inputs, units, earth);
  for (int i = 0; i < std::ssize(inputs); ++i) {
    LayerInput& input = inputs[i];
    model::Layer3d& layer = model.layers3d[i];
    const auto make = [&](FieldInput& field) { return make_field(std::move(field), model, i); };
    const LayerField vp = make(input.vp);
    layer.vp = vp.volume;
    layer.vs = input.vs ? make(*input.vs).volume : model::scaled_volume(layer.vp, default_vs_per_vp);
    layer.density = make(input.density).volume;
    if (input.q) layer.quality = make(*input.q).volume;
    if (const auto anisotropy = make_anisotropy(std::move(input.anisotropy), model, i)) {
      layer.anisotropy =
          std::make_shared<physics::Anisotropy<model::Volume>>(physics::Anisotropy<model::Volume>{
              anisotropy->epsilon.volume, anisotropy->delta.volume, anisotropy->gamma.volume,
              anisotropy->tilt.volume, anisotropy->azimuth.volume, anisotropy->by_eta, anisotropy->about_y});
    }
    check_volumes(input.section, model, i);
    refuse_unstable_rock(input.section, model, i);
    if (inputs.size() == 1 && !layer.vp.is_linear && is_sampled(input.section.blame("vp")))
      model.picture = model::node_picture(model, vp.nodes);
  }
}

}  // namespace raytrace::input
