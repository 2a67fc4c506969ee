#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "formats/grids/grid_file.hpp"
#include "input/value.hpp"
#include "model/model.hpp"

/// A field is read in two stages, because its grid may give the model's extent and is then cropped to it.
namespace raytrace::input {

inline constexpr std::string_view field_keys[] = {"vp",    "vs",    "density", "q",    "epsilon",
                                                  "delta", "gamma", "eta",     "tilt", "tilt_azimuth"};

/// Smoothing and splines spread a trace of the solid through a fluid; below this share of it, vs is 0.
inline constexpr double fluid_share = 1e-4;

inline bool is_field_key(std::string_view key) { return std::ranges::count(field_keys, key) > 0; }

struct FieldInput {
  Value value;
  formats::Quantity quantity;
  LengthUnit units;
  std::optional<Extent> extent;         ///< of its own nodes, if it is a grid
  std::optional<model::Grid> grid;      ///< those nodes, unless an earlier reading told their extent
  const model::Volume* tilt = nullptr;  ///< that goes with a volume of azimuths
};

struct LayerField {
  std::vector<model::Field> pieces;  ///< one, or one for each piece of the layer's top
  /// Of a vp grid, where the spline would not give them back exactly.
  std::shared_ptr<const model::Grid> nodes;
  model::Volume volume;  ///< in 3-D, in the place of the pieces
  /// Set if a volume of azimuths has been measured about y (physics::Anisotropy): the tilt that goes with it.
  model::Volume tilt_about_y = {};

  const model::Field& over(std::size_t piece) const { return pieces[pieces.size() == 1 ? 0 : piece]; }
};

/// Either kind of model's field that is the same throughout, and one from a spline's coefficients.
LayerField constant_layer_field(double value, const model::Model& model);
LayerField spline_layer_field(model::Grid coefficients);

FieldInput open_field(const Value& value, formats::Quantity quantity, LengthUnit units);
std::optional<FieldInput> open_if_given(const Section& layer, formats::Quantity quantity, LengthUnit units);

/// Needs the model's extent and all its tops. A grid is checked here; a linear field once the layer is whole.
LayerField make_field(FieldInput input, const model::Model& model, int layer);

/// The part of make_field for a grid or a formula: crops, checks, smooths and fits the spline.
LayerField make_grid_field(FieldInput input, const model::Model& model, int layer);

/// The `smooth` of a grid, a formula or a profile.
double read_smoothing(const Section& section, const model::Model& model);

/// Acts on slowness for a velocity, unless it `has_fluid`, and else on the values.
void smooth_field(model::Grid& grid, double sigma, formats::Quantity quantity, bool has_fluid,
                  const Context& context);

/// What a quantity's values may be. The markers that files use for "no data" lie outside.
model::Range usable_values_of(formats::Quantity quantity);

/// A field for a layer that has no thickness anywhere, which no ray enters.
LayerField idle_field(formats::Quantity quantity, const model::Model& model);

/// Refuses a value that is not allowed for the quantity at a place in the model.
[[noreturn]] void refuse_field_value(const Value& field, formats::Quantity quantity, double value,
                                     const std::string& position);

}  // namespace raytrace::input
