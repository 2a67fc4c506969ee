#pragma once

#include "input/earth.hpp"
#include "survey/survey.hpp"

namespace raytrace::input {

/// Reads `invert`, after the picks and the phases.
survey::Inversion read_inversion(const Value& value, const Earth& earth, const survey::Survey& survey);

}  // namespace raytrace::input
