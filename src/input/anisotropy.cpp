#include "input/anisotropy.hpp"

#include <algorithm>
#include <cmath>

#include "input/extent.hpp"
#include "model/axis_angles.hpp"
#include "model/fields.hpp"
#include "model/interfaces.hpp"
#include "model/stability.hpp"

namespace raytrace::input {
namespace {

using formats::Quantity;

bool is_nothing(const std::optional<FieldInput>& field) {
  return !field || (field->value.is_number() && field->value.number() == 0);
}

/// +1 or -1: in the plane the axis leans toward +x, or toward -x.
double lean_in_plane(const AnisotropyInput& input) {
  if (!input.azimuth || is_nothing(input.tilt)) return 1;
  const Value& azimuth = input.azimuth->value;
  if (!azimuth.is_number() || std::remainder(azimuth.number() - 90, 180) != 0)
    azimuth.refuse(
        "90 or 270 in 2-D, as any other axis would take rays out of the plane; or give the model a y");
  return std::remainder(azimuth.number() - 90, 360) == 0 ? 1 : -1;
}

/// The key to blame, and what is wrong with it.
std::pair<std::string_view, std::string> fault_of(const model::RockShape& shape) {
  const double c44 = shape.shear, f = 1 - c44;
  switch (*model::instability_of(shape)) {
    case model::Instability::epsilon:
      return {"epsilon", "epsilon must be over -0.5"};
    case model::Instability::gamma:
      return {"gamma", "gamma must be over -0.5"};
    case model::Instability::low_delta:
      return {"delta", fmt::format("delta must be over {:.4g}", -f / 2)};
    case model::Instability::high_gamma:
      return {shape.gamma > 0 ? "gamma" : "epsilon", "SH would be as fast as P across the axis"};
    default:
      const double most_c13 = std::sqrt(shape.c11() - shape.c66());
      const auto delta_at = [&](double sum) { return (square(std::max(sum, 0.0)) / f - f) / 2; };
      return {"delta", fmt::format("with the others as they are, delta must lie between {:.4g} and {:.4g}",
                                   delta_at(c44 - most_c13), delta_at(c44 + most_c13))};
  }
}

}  // namespace

AnisotropyInput open_anisotropy(const Section& layer, LengthUnit units) {
  if (layer.has("eta") && layer.has("epsilon"))
    layer.blame("eta").fail("it stands in for epsilon, which is given too; remove one of them");
  const auto open = [&](Quantity quantity) { return open_if_given(layer, quantity, units); };
  return {open(layer.has("eta") ? Quantity::eta : Quantity::epsilon), open(Quantity::delta),
          open(Quantity::gamma), open(Quantity::tilt), open(Quantity::tilt_azimuth)};
}

std::optional<physics::Anisotropy<LayerField>> make_anisotropy(AnisotropyInput input,
                                                               const model::Model& model, int layer) {
  const bool is_isotropic = is_nothing(input.epsilon) && is_nothing(input.delta) && is_nothing(input.gamma);
  if (!is_nothing(input.tilt) && !input.epsilon && !input.delta && !input.gamma)
    input.tilt->value.warn("the rock is isotropic, so this changes nothing; give epsilon, delta or gamma");
  const double lean = model.is_3d() || is_isotropic ? 1 : lean_in_plane(input);
  const auto make = [&](std::optional<FieldInput>& field, double otherwise) {
    return field ? make_field(std::move(*field), model, layer) : constant_layer_field(otherwise, model);
  };
  physics::Anisotropy<LayerField> made = {.by_eta =
                                              input.epsilon && input.epsilon->quantity == Quantity::eta};
  made.epsilon = make(input.epsilon, 0);
  made.delta = make(input.delta, 0);
  made.gamma = make(input.gamma, 0);
  made.tilt = make(input.tilt, 0);
  for (model::Field& piece : made.tilt.pieces) piece = scaled_field(piece, lean);
  if (input.azimuth && model.is_3d()) input.azimuth->tilt = &made.tilt.volume;
  made.azimuth = make(input.azimuth, 90);
  made.about_y = made.azimuth.tilt_about_y.grid != nullptr;
  if (made.about_y) made.tilt.volume = made.azimuth.tilt_about_y;
  if (is_isotropic) return std::nullopt;
  return made;
}

void refuse_unstable_rock(const Section& section, const model::Model& model, int layer) {
  const std::optional<model::ShapeAt> found = model::find_unstable_rock(model, layer, section.context());
  if (!found) return;
  const model::RockShape& shape = found->shape;
  const auto [key, fault] = fault_of(shape);
  const std::string what = fmt::format(
      "at {}, epsilon is {:.4g}, delta {:.4g}, gamma {:.4g} and vs/vp {:.4g}, which no stable rock has: {}",
      position_of(model, found->where), shape.epsilon, shape.delta, shape.gamma, std::sqrt(shape.shear),
      fault);
  if (!section.has("vp")) section.fail(fmt::format("with it, {}; make it smaller, or give vs: 0", what));
  section.blame(key == "epsilon" && section.has("eta") ? "eta" : key)
      .fail(fmt::format("{}. Mend it{}", what,
                        shape.shear > 0 && shape.epsilon > -0.5 && shape.delta > -0.5
                            ? ", or for P waves alone give vs: 0"
                            : ""));
}

void warn_of_radians(const Section& field, Quantity quantity, const model::Range& values) {
  const double greatest = std::max(-values.low, values.high);
  if (!is_angle(quantity) || field.has("units") || field.has("scale") || greatest == 0 ||
      greatest > period_of(quantity) * radians_per_degree)
    return;
  field.warn(
      fmt::format("these angles are all within {:.3g} degrees of 0, and may be radians; say which, with {}",
                  greatest, field.has("formula") ? "a factor of 180/pi if they are" : "units: rad or deg"));
}

std::optional<model::Grid> ready_angles(const Section& field, Quantity quantity, const model::Volume* tilt,
                                        const model::Model& model, model::Grid& angles) {
  constexpr double sharp_turn = 30;  // degrees from node to node: more than any grid resolves
  constexpr double right_angle = 90;
  warn_of_radians(field, quantity, model::range_of(angles));
  model::unwrap(angles, period_of(quantity));
  std::optional<model::Grid> tilts;
  if (tilt != nullptr && model::is_resolved_by(*tilt, angles) &&
      model::greatest_jump(angles).value > sharp_turn)
    tilts = model::measure_about_y(angles, *tilt);
  if (const model::Spot jump = model::greatest_jump(angles); jump.value > right_angle) {
    field.warn(fmt::format(
        "the axis jumps at {}, and may swing the long way round between those nodes; make the angles "
        "continuous there{}, or end the layer",
        position_of(model, jump),
        tilt != nullptr && !model::is_resolved_by(*tilt, angles) ? ", give the azimuths on the tilts' nodes"
                                                                 : ""));
  }
  return tilts;
}

}  // namespace raytrace::input
