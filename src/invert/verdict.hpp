#pragma once

#include <string>

#include "invert/coverage.hpp"
#include "invert/descent.hpp"

/// What an inversion tells its user.
namespace raytrace::invert {

/// What is known of the final model, and of the steps that failed from it.
struct Findings {
  std::vector<double> times;  ///< of the picks; NaN for those with no arrival
  Coverage coverage;
  std::int64_t paths_on_floor = 0;
  std::int64_t picks_lost = 0;  ///< by the last step that failed
  std::string refusal;          ///< of that step's model, if no such model can exist
};

void log_last_iterate(const Log& log, const State& state);

/// Says what is not fitted and why, and what is not constrained.
void give_verdict(const Log& log, const survey::Survey& start, const State& state, const Findings& findings);

}  // namespace raytrace::invert
