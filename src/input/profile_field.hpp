#pragma once

#include "formats/profiles/profile.hpp"
#include "input/field.hpp"

/// Fields that vary with depth alone, from a table or a well log.
namespace raytrace::input {

/// Whether a field names a profile's file, by its keys or else by the file's content.
bool names_profile(const Value& field);

/// The `file` and `columns` of a field or a model. `las` is what its `format` says.
formats::ProfileRequest read_profile_request(const Section& section, std::optional<bool> las,
                                             LengthUnit units);

/// The part of make_field for a profile.
LayerField make_profile_field(const FieldInput& input, const model::Model& model, int layer);

}  // namespace raytrace::input
