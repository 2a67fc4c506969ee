#pragma once

#include "input/field.hpp"
#include "survey/survey.hpp"

/// What cannot be asked of a wavefront that has cusps.
namespace raytrace::input {

/// Refuses a key that needs a wave to have one ray in each direction, if it has not.
void refuse_cusps(const Value& key, const model::Model& model, physics::Wave wave, std::string_view remedy);

/// Where an interface could split an SV wave in two.
void warn_of_split_waves(const Value& phases, const survey::Survey& survey);

}  // namespace raytrace::input
