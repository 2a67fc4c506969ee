#pragma once

#include "survey/earth.hpp"
#include "survey/survey.hpp"
#include "survey/value.hpp"

/// The readers of a survey's sections, other than the model. Those that take the survey use the sections
/// that come before theirs here.
namespace raytrace::survey {

Points read_shots(const Value& value, const Earth& earth, LengthUnit units);
Points read_receivers(const Value& value, const Earth& earth, LengthUnit units);
std::vector<std::pair<int, int>> read_pairs(const Value& value, const Survey& survey);
std::vector<Phase> read_phases(const Value& value, const Earth& earth);
Trace read_trace(const Value& value, const Survey& survey);
Output read_output(const Value& value, const Survey& survey);

}  // namespace raytrace::survey
