#pragma once

#include "input/anisotropy.hpp"
#include "input/earth.hpp"
#include "input/field.hpp"
#include "model/region.hpp"

/// What the builders of 2-D and 3-D layers share.
namespace raytrace::input {

struct LayerInput {
  Section section;
  FieldInput vp;
  std::optional<FieldInput> vs;
  FieldInput density;
  std::optional<FieldInput> q;
  AnisotropyInput anisotropy;

  /// Those that have nodes of their own, which may give the model's extent.
  std::vector<const FieldInput*> grids() const {
    std::vector<const FieldInput*> fields = {&vp, vs ? &*vs : nullptr, &density, q ? &*q : nullptr};
    for (const std::optional<FieldInput>* field : anisotropy.all())
      fields.push_back(*field ? &**field : nullptr);
    std::erase_if(fields, [](const FieldInput* field) { return field == nullptr || !field->extent; });
    return fields;
  }
  std::optional<Extent> extent() const { return grids().empty() ? std::nullopt : grids().front()->extent; }
};

/// `highest` is the least depth of the top, in the model's coordinates.
void warn_of_top_outside(const Value& top, const model::Model& model, bool is_surface, double highest);

/// Each takes the place in a layer where a field, or vp - vs, is least.
void check_least_value(const Value& field, formats::Quantity quantity, const model::Model& model,
                       const model::Spot& least);
void check_vs_below_vp(const Section& section, const model::Model& model, int layer,
                       const model::Spot& least);

/// Gives a 3-D model, which has its extent, its layers and perhaps its picture.
void build_layers3d(std::vector<LayerInput>& inputs, LengthUnit units, Earth& earth);

}  // namespace raytrace::input
