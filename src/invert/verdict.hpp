#pragma once

#include "invert/coverage.hpp"
#include "invert/descent.hpp"

/// What an inversion tells its user.
namespace raytrace::invert {

void log_last_iterate(const Log& log, const State& state);

void warn_if_not_fitted(const Log& log, const survey::Inversion& settings, const State& state);

void log_coverage(const Log& log, const survey::Survey& start, const Coverage& coverage);

}  // namespace raytrace::invert
