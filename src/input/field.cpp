#include "input/field.hpp"

#include "input/grid_source.hpp"
#include "input/limits.hpp"
#include "input/profile_field.hpp"
#include "model/fields.hpp"
#include "model/nodes.hpp"
#include "model/smoothing.hpp"
#include "model/volumes.hpp"

namespace raytrace::input {
namespace {

using formats::Quantity;

/// value + gradient_x (x - at_x) + gradient_y (y - at_y) + gradient_z (z - at_z), in the survey's
/// coordinates.
struct Linear {
  double value = 0;
  double gradient_x = 0;
  double gradient_z = 0;
  double at_x = 0;
  std::optional<double> at_z;  ///< none: the layer's top
  double gradient_y = 0;
  double at_y = 0;
};

Linear read_linear(const Value& value, const model::Model& model) {
  const Words axes = model.is_3d() ? Words{"x", "y", "z"} : Words{"x", "z"};
  // `file`, `values` and `formula` are listed so that a misspelling of them is recognised.
  const Section section = value.section({"value", "gradient", "at", "file", "values", "formula"});
  Linear linear = {.value = section.get_or("value", 0).number()};
  const Section gradient = section.get_or("gradient", "{}").section(axes);
  linear.gradient_x = gradient.get_or("x", 0).number();
  if (model.is_3d()) linear.gradient_y = gradient.get_or("y", 0).number();
  linear.gradient_z = gradient.get_or("z", 0).number();

  const Value at = section.get_or("at", "{}");
  if (at.is("top")) return linear;
  if (!at.is_map()) at.refuse("top, or a point such as {x: 0, z: 500}");
  const Section point = at.section(axes);
  linear.at_x = point.get_or("x", 0).number();
  if (model.is_3d()) linear.at_y = point.get_or("y", 0).number();
  if (const Value z = point.get_or("z", 0); !z.is("top")) linear.at_z = z.number();
  return linear;
}

/// `datum` is the depth, along x, at which the field has no part from its vertical gradient.
model::Field field_below(const Linear& linear, const model::CurvePiece& datum, const physics::Frame& frame) {
  const double start = linear.value + linear.gradient_x * (datum.left - frame.model_x(linear.at_x));
  const double g = linear.gradient_z;
  return model::sloping_field(
      {datum.left, datum.right, start, linear.gradient_x - g * datum.c1, -g * datum.c2, -g * datum.c3}, g,
      datum.c0);
}

model::Volume make_linear_volume(const Linear& linear, const model::Model& model, int layer) {
  const physics::Frame& frame = model.frame;
  const Vec<double, 3> gradient = {linear.gradient_x, linear.gradient_y, linear.gradient_z};
  const Vec<double, 3> at = {frame.model_x(linear.at_x), frame.model_y(linear.at_y),
                             linear.at_z ? frame.model_z(*linear.at_z) : 0};
  const double value = linear.value - dot(gradient, at);
  return linear.at_z ? model::linear_volume(model, value, gradient)
                     : model::volume_below(model, model.layers3d[layer].top, value, gradient);
}

LayerField make_linear_field(Linear linear, const model::Model& model, int layer) {
  if (model.is_3d()) return {.volume = make_linear_volume(linear, model, layer)};
  const std::vector<model::CurvePiece>& top = model.layers[layer].top.pieces;
  LayerField field;
  if (linear.at_z || linear.gradient_z == 0) {
    // Centred on the layer, so that float32 does not cancel large terms.
    const double depth = top.front().c0;
    linear.value += linear.gradient_z * (depth - model.frame.model_z(linear.at_z.value_or(0)));
    field.pieces = {field_below(linear, {0, model.width, depth, 0, 0, 0}, model.frame)};
  } else {
    for (const model::CurvePiece& piece : top)
      field.pieces.push_back(field_below(linear, piece, model.frame));
  }
  return field;
}

std::string bounds_text(Quantity quantity) {
  if (is_angle(quantity)) return "an angle within two turns of 0";
  if (is_thomsen(quantity)) return "over -0.5 and at most 3 (0.2 is 20%)";
  return quantity == Quantity::vs ? "finite and not negative" : "finite and greater than 0";
}

LayerField read_field(FieldInput input, const model::Model& model, int layer) {
  const Value value = input.value;
  if (has_nodes(value) && !input.extent) return make_profile_field(input, model, layer);
  if (has_nodes(value) && !input.grid)
    input.grid = read_grid_file(grid_section(value), input.quantity, input.units).grid;
  if (has_nodes(value) || value.has("formula")) return make_grid_field(std::move(input), model, layer);
  if (value.is_map()) return make_linear_field(read_linear(value, model), model, layer);
  if (!value.is_number()) {
    value.refuse(
        "a finite number, {value: ..., gradient: {z: ...}}, {file: ...}, {values: ...} or "
        "{formula: ..., spacing: ...}");
  }
  if (is_anisotropy(input.quantity)) {
    if (!usable_values_of(input.quantity).holds(value.number())) value.refuse(bounds_text(input.quantity));
    return constant_layer_field(value.number(), model);
  }
  const double constant = input.quantity == Quantity::vs && value.number() == 0 ? 0 : value.positive();
  // In kg/m3 nothing lies between air and foam; in g/cm3 every rock does.
  constexpr model::Range rocks_in_g_per_cm3 = {1.5, 20};
  if (input.quantity == Quantity::density && constant > rocks_in_g_per_cm3.low &&
      constant < rocks_in_g_per_cm3.high) {
    value.warn(fmt::format("{} looks like g/cm3, and density is in kg/m3; multiply it by 1000", constant));
  }
  return constant_layer_field(constant, model);
}

}  // namespace

LayerField constant_layer_field(double value, const model::Model& model) {
  if (model.is_3d()) return {.volume = model::linear_volume(model, value)};
  return {.pieces = {model::constant_field(value)}};
}

std::optional<FieldInput> open_if_given(const Section& layer, Quantity quantity, LengthUnit units) {
  const std::optional<Value> value = layer.find(name_of(quantity));
  if (!value) return std::nullopt;
  return open_field(*value, quantity, units);
}

model::Range usable_values_of(Quantity quantity) {
  // At -0.5 a speed across the axis is 0. The most anisotropic crystals, the micas, are under 3.
  constexpr model::Range thomsen = {-0.5 + 1e-9, 3}, angles = {-720, 720};
  return is_angle(quantity) ? angles : is_thomsen(quantity) ? thomsen : model::usable_values;
}

LayerField idle_field(Quantity quantity, const model::Model& model) {
  return constant_layer_field(quantity == Quantity::vs || is_anisotropy(quantity) ? 0 : 1, model);
}

LayerField spline_layer_field(model::Grid coefficients) {
  if (coefficients.is_volume()) return {.volume = model::spline_volume(std::move(coefficients))};
  return {.pieces = {model::spline_field(std::move(coefficients))}};
}

FieldInput open_field(const Value& value, Quantity quantity, LengthUnit units) {
  FieldInput input = {value, quantity, units};
  if (!has_nodes(value)) return input;
  Memo* memo = value.reading().memo;
  if (memo != nullptr && memo->grids.contains(value.path())) {
    input.extent = memo->grids.at(value.path());
    return input;
  }
  // A profile gives no extent, so it is read once that is known.
  if ((memo != nullptr && memo->entries.contains(value.path())) || names_profile(value)) return input;
  formats::GridFile file = read_grid_file(grid_section(value), quantity, units);
  const model::Grid& grid = input.grid.emplace(std::move(file.grid));
  input.extent = {{grid.x.origin, grid.x.last()},
                  {grid.z.origin, grid.z.last()},
                  grid.is_volume() ? model::Range{grid.y.origin, grid.y.last()} : model::Range{},
                  file.to_map};
  if (memo != nullptr) memo->grids[value.path()] = *input.extent;
  return input;
}

LayerField make_field(FieldInput input, const model::Model& model, int layer) {
  const Value value = input.value;
  value.context().stop.throw_if_made();
  return value.read_once([&] { return read_field(std::move(input), model, layer); });
}

double read_smoothing(const Section& section, const model::Model& model) {
  const Value smooth = section.get_or("smooth", 0);
  const double sigma = smooth.number();
  if (sigma < 0 || sigma > limits::smoothing_per_size * model.size()) {
    smooth.refuse(fmt::format("a length from 0 to {:g}, {:g} times the model's size",
                              limits::smoothing_per_size * model.size(), limits::smoothing_per_size));
  }
  return sigma;
}

void smooth_field(model::Grid& grid, double sigma, Quantity quantity, bool has_fluid,
                  const Context& context) {
  const bool is_velocity = quantity == Quantity::vp || quantity == Quantity::vs;
  model::smooth(grid, sigma,
                is_velocity && !has_fluid ? model::Smoothed::reciprocals : model::Smoothed::values, context);
}

void refuse_field_value(const Value& field, Quantity quantity, double value, const std::string& position) {
  field.fail(
      fmt::format("the value at {} is {:.7g}, but must be {} throughout; mend it{}, or crop the "
                  "place away with model.x{} and model.z",
                  position, value, bounds_text(quantity),
                  is_thomsen(quantity) ? ", give a file in percent `units: percent`" : "",
                  field.reading().is_3d ? ", model.y" : ""));
}

}  // namespace raytrace::input
