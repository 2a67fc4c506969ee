#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/context.hpp"
#include "result/memory_sink.hpp"
#include "survey/survey.hpp"

/// Regularised Gauss-Newton iteration, from a survey's model to one that fits its picks.
namespace raytrace::invert {

/// All that an inversion needs to go on.
struct State {
  std::vector<double> unknowns;  ///< empty before the start
  double ambition = 0;           ///< the logarithm of the factor by which the next step aims to lower chi2
  std::vector<survey::Iterate> iterates;
  bool is_stuck = false;  ///< no step fits better
};

/// Traces the model that some values of the unknowns make, into /arrivals and /jacobian. None if no such
/// model can exist.
using Forward = std::function<std::optional<result::MemoryResult>(std::span<const double> unknowns)>;

/// Iterates until the survey's `invert` says to stop, calling `keep` after each iteration. Logs the progress,
/// and warns of what the picks leave open. Throws InputError if no pick has an arrival.
survey::InversionReport descend(const Context& context, const survey::Survey& start, const Forward& forward,
                                State& state, const std::function<void()>& keep);

}  // namespace raytrace::invert
