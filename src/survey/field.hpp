#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "formats/grid_file.hpp"
#include "model/model.hpp"
#include "survey/value.hpp"

/// A field is read in two stages, because its grid may give the model's extent and is then cropped to it.
namespace raytrace::survey {

struct FieldInput {
  Value value;
  formats::Quantity quantity;
  std::optional<model::Grid> grid;  ///< as its file gave it
};

struct LayerField {
  std::vector<model::Field> pieces;  ///< one, or one for each piece of the layer's top
  std::shared_ptr<const model::Grid>
      nodes;  ///< of a vp grid, where the spline would not give them back exactly

  const model::Field& over(std::size_t piece) const { return pieces[pieces.size() == 1 ? 0 : piece]; }
};

FieldInput open_field(const Value& value, formats::Quantity quantity, LengthUnit units);

/// Needs the model's extent and all its tops. A grid is checked here; a linear field once the layer is whole.
LayerField make_field(FieldInput input, const model::Model& model, int layer);

/// The part of make_field for a file or a formula: crops, checks, smooths and fits the spline.
LayerField make_grid_field(FieldInput input, const model::Model& model, int layer);

/// Refuses a value that is not allowed for the quantity at a place in the model.
[[noreturn]] void refuse_field_value(const Value& field, formats::Quantity quantity, double value,
                                     const std::string& position);

}  // namespace raytrace::survey
