#pragma once

#include <functional>
#include <vector>

#include "base/context.hpp"
#include "result/memory_sink.hpp"
#include "survey/survey.hpp"

/// Regularised Gauss-Newton iteration, from a survey's model to one that fits its picks.
namespace raytrace::invert {

/// All that an inversion needs to go on.
struct State {
  std::vector<double> unknowns;  ///< empty before the start
  double damping = 0;            ///< of the next step
  std::vector<survey::Iterate> iterates;
  bool is_stuck = false;  ///< steps no longer fit better
};

/// Traces the model that some values of the unknowns make, into /arrivals and /jacobian. Throws InputError if
/// no such model can exist.
using Forward = std::function<result::MemoryResult(std::span<const double> unknowns)>;

struct Outcome {
  survey::InversionReport report;
  std::vector<double> times;  ///< of the picks in the final model; NaN for those with no arrival
};

/// Iterates until the survey's `invert` says to stop, calling `keep` after each iteration. Logs the progress,
/// and warns of what the picks leave open. Throws InputError if no pick has an arrival.
Outcome descend(const Context& context, const survey::Survey& start, const Forward& forward, State& state,
                const std::function<void()>& keep);

}  // namespace raytrace::invert
