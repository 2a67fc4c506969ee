#include "invert/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace raytrace::invert {
namespace {

/// Empty unless a few picks hold most of the misfit. Of Gaussian noise, the worst 3% hold a fifth.
std::string blame_on_few_picks(const survey::Picks& picks, const std::vector<double>& times) {
  constexpr double few = 0.03;
  std::vector<std::pair<double, std::size_t>> squares;
  double whole = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (std::isnan(times[i])) continue;
    whole += squares.emplace_back(square((picks.rows[i].time - times[i]) / picks.rows[i].error), i).first;
  }
  std::sort(squares.begin(), squares.end(), std::greater());
  double held = 0;
  std::size_t count = 0;
  while (held < whole / 2) held += squares[count++].first;
  if (static_cast<double>(count) > few * static_cast<double>(squares.size())) return "";
  const survey::Pick& worst = picks.rows[squares.front().second];
  return fmt::format(
      " Half of it comes from {} of them, and the worst is row {} of the residuals (shot {}, receiver {}); "
      "mend or remove any mispicks, and check their errors.",
      count, squares.front().second, worst.shot, worst.receiver);
}

std::string blame_on_limits(const survey::Survey& start, const Coverage& coverage) {
  constexpr double notable_share = 0.02;  // fewer are the spikes under stations
  if (coverage.at_limit < notable_share) return "";
  const bool gives_vs = std::ranges::any_of(start.inversion->grids, [&](const model::NodeGrid& grid) {
    return !start.defaults[grid.formation].vs;
  });
  return fmt::format(
      " Where rays pass, {:.2g}% of the model is held at a limit: {}{}a hundredfold change; widen that.",
      100 * coverage.at_limit, start.inversion->bounds ? "invert.bounds, or " : "",
      gives_vs ? "sqrt(4/3) times the given vs, or " : "");
}

std::string blame_on_failed_steps(const Findings& findings) {
  if (!findings.refusal.empty()) return fmt::format(" The next step is refused: {}.", findings.refusal);
  if (findings.picks_lost == 0) return "";
  return fmt::format(
      " Even a short step leaves {} more of them with no ray. Give a direct wave along the surface a "
      "gradient to turn in, and a turn event; or invert first breaks alone, by output.arrivals.method: "
      "eikonal.",
      findings.picks_lost);
}

std::string blame_on_errors(const survey::Survey& start, double chi2) {
  const survey::Inversion& settings = *start.inversion;
  const bool is_kept_smooth_for_rays =
      !settings.smoothing && start.output.has_arrivals_by(survey::Method::rays);
  return fmt::format(
      " If they scatter more than picks.error says, raise that {:.3g} times or more, lest the model hold "
      "their noise. Else try {}{}a finer invert.spacing or another start.",
      std::sqrt(chi2 / settings.chi2), settings.smoothing ? "less invert.smoothing, " : "",
      is_kept_smooth_for_rays
          ? "output.arrivals.method: eikonal for first breaks, which allows a rougher model, "
          : "");
}

void warn_if_not_fitted(const Log& log, const survey::Survey& start, const State& state,
                        const Findings& findings) {
  const survey::Inversion& settings = *start.inversion;
  const double chi2 = state.iterates.back().chi2;
  if (chi2 <= settings.chi2) return;
  // Noise of just the stated size gives a chi2 whose standard error is sqrt(2 / picks).
  const auto matched = static_cast<double>(std::ssize(findings.times) - state.iterates.back().unmatched);
  if (state.is_stuck && chi2 <= settings.chi2 * (1 + std::sqrt(2 / matched))) {
    log.info("chi2 stays at {:.4g}, which is within its own standard error of the target, {}", chi2,
             settings.chi2);
    return;
  }
  const std::string causes = blame_on_few_picks(*start.picks, findings.times) +
                             blame_on_limits(start, findings.coverage) + blame_on_failed_steps(findings);
  if (state.is_stuck) {
    log.warning("the picks cannot be fitted to their errors: chi2 stays at {:.4g}, and the target is {}.{}",
                chi2, settings.chi2, causes.empty() ? blame_on_errors(start, chi2) : causes);
  } else {
    log.warning(
        "the picks are not fitted to their errors: chi2 is still {:.4g}, and the target is {}; raise "
        "invert.iterations, or check picks.error.{}",
        chi2, settings.chi2, causes);
  }
}

void log_coverage(const Log& log, const survey::Survey& start, const Coverage& coverage) {
  if (coverage.unconstrained == 0) return;
  const physics::Frame& frame = start.model.frame;
  const std::string along_y = start.model.is_3d()
                                  ? fmt::format(", from y = {:.6g} to {:.6g}", frame.survey_y(coverage.y.low),
                                                frame.survey_y(coverage.y.high))
                                  : "";
  const std::string reach =
      coverage.x.empty()
          ? ""
          : fmt::format("; rays reach from x = {:.6g} to {:.6g}{} and from z = {:.6g} to {:.6g} {}",
                        frame.survey_x(coverage.x.low), frame.survey_x(coverage.x.high), along_y,
                        frame.survey_z(coverage.z.low), frame.survey_z(coverage.z.high),
                        name_of(start.units));
  log.info("{:.3g}% of the model is not constrained, as no ray passes there (see /illumination){}",
           100 * coverage.unconstrained, reach);
}

}  // namespace

void log_last_iterate(const Log& log, const State& state) {
  const survey::Iterate& last = state.iterates.back();
  const std::size_t iteration = state.iterates.size() - 1;
  log.info("{}: rms {:.4g} ms, chi2 {:.4g}{}{}",
           iteration == 0 ? "start" : fmt::format("iteration {}", iteration), 1000 * last.rms, last.chi2,
           iteration == 0 ? "" : fmt::format(", smoothing {:.3g}", last.smoothing),
           last.unmatched == 0 ? "" : fmt::format("; picks with no arrival: {}", last.unmatched));
}

void give_verdict(const Log& log, const survey::Survey& start, const State& state, const Findings& findings) {
  warn_if_not_fitted(log, start, state, findings);
  if (findings.paths_on_floor > 0) {
    log.warning(
        "the model's bottom edge holds up {} of the picks' paths, which would go deeper, so vp near it is "
        "too high; deepen model.z",
        findings.paths_on_floor);
  }
  log_coverage(log, start, findings.coverage);
}

}  // namespace raytrace::invert
