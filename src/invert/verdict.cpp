#include "invert/verdict.hpp"

#include <cmath>

namespace raytrace::invert {

void log_last_iterate(const Log& log, const State& state) {
  const survey::Iterate& last = state.iterates.back();
  const std::size_t iteration = state.iterates.size() - 1;
  log.info("{}: rms {:.4g} ms, chi2 {:.4g}{}{}",
           iteration == 0 ? "start" : fmt::format("iteration {}", iteration), 1000 * last.rms, last.chi2,
           iteration == 0 ? "" : fmt::format(", smoothing {:.3g}", last.smoothing),
           last.unmatched == 0 ? "" : fmt::format("; picks with no arrival: {}", last.unmatched));
}

void warn_if_not_fitted(const Log& log, const survey::Inversion& settings, const State& state) {
  const double chi2 = state.iterates.back().chi2;
  if (chi2 <= settings.chi2) return;
  if (!state.is_stuck) {
    log.warning(
        "the picks are not fitted to their errors: chi2 is still {:.4g} after {} iterations, and the target "
        "is {}; raise invert.iterations, or check picks.error",
        chi2, settings.iterations, settings.chi2);
    return;
  }
  log.warning(
      "the picks cannot be fitted to their errors: chi2 stays at {:.4g}, and the target is {}. The model may "
      "now hold their noise. Look in the residuals for mispicks; then raise picks.error {:.3g} times or "
      "more, "
      "or try {}{}a finer invert.spacing or another start",
      chi2, settings.chi2, std::sqrt(chi2 / settings.chi2),
      settings.smoothing ? "less invert.smoothing, " : "", settings.bounds ? "wider invert.bounds, " : "");
}

void log_coverage(const Log& log, const survey::Survey& start, const Coverage& coverage) {
  if (coverage.unconstrained == 0) return;
  const physics::Frame& frame = start.model.frame;
  const std::string reach =
      coverage.x.empty()
          ? ""
          : fmt::format("; rays reach from x = {:.6g} to {:.6g} and from z = {:.6g} to {:.6g} {}",
                        frame.survey_x(coverage.x.low), frame.survey_x(coverage.x.high),
                        frame.survey_z(coverage.z.low), frame.survey_z(coverage.z.high),
                        name_of(start.units));
  log.info("{:.3g}% of the model is not constrained, as no ray passes there (see /illumination){}",
           100 * coverage.unconstrained, reach);
}

}  // namespace raytrace::invert
