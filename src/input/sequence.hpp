#pragma once

#include "input/value.hpp"
#include "survey/survey.hpp"

namespace raytrace::input {

/// A number, a list, or `from` with two of `to`, `step` and `count`; `most` bounds its length.
survey::Sequence read_sequence(const Value& value, std::int64_t most);

std::vector<double> values_of(const survey::Sequence& sequence);

/// Brings x and z to one length, repeating one that is a single number.
void match_lengths(const Section& section, std::vector<double>& x, std::vector<double>& z);

/// How many whole steps fit in a span, counting one that falls short by rounding alone.
double whole_steps(double span, double step);

}  // namespace raytrace::input
