#pragma once

#include "survey/survey.hpp"
#include "survey/value.hpp"

namespace raytrace::survey {

/// A number, a list, or `from` with two of `to`, `step` and `count`; `most` bounds its length.
Sequence read_sequence(const Value& value, std::int64_t most);

std::vector<double> values_of(const Sequence& sequence);

/// Brings x and z to one length, repeating one that is a single number.
void match_lengths(const Section& section, std::vector<double>& x, std::vector<double>& z);

/// How many whole steps fit in a span, counting one that falls short by rounding alone.
double whole_steps(double span, double step);

}  // namespace raytrace::survey
