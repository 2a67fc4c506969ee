#include "invert/descent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "invert/coverage.hpp"
#include "invert/roughness.hpp"
#include "invert/step_space.hpp"
#include "invert/unknown_limits.hpp"

namespace raytrace::invert {
namespace {

double knob(const char* name, double value) { return getenv(name) ? atof(getenv(name)) : value; }

/// The first step aims to lower chi2 fivefold, and none aims at more than thirtyfold.
constexpr double first_ambition = 1.6;
constexpr double most_ambition = 3.4;
/// Shares of its promise, in the logarithm of chi2, past which a step makes the next bolder or more timid.
const double kept_promise = knob("GOOD", 0.6);
const double broken_promise = knob("BAD", 0.25);
/// Each try at a step aims at a third of the last one's gain.
constexpr int most_tries = 4;
constexpr double retreat = 3;
/// The last tenth of what a step could gain costs most of its roughness.
constexpr double share_of_best_gain = 0.9;
/// An iteration that cannot promise this share of chi2, nor the target, is not worth tracing.
const double least_gain = knob("LG", 0.01);
/// No step changes vp by more than a factor of e.
constexpr double longest_step = 1;

/// Weights on one scale, from bold steps to timid ones: up to the last step's smoothing it is the smoothing,
/// and the rest is damping. So smoothing only falls, and only when the goal needs it (de Groot-Hedlin and
/// Constable, 1990; Hanke, 1997).
struct WeightScale {
  double least;
  double last_smoothing;

  Weights at(double weight) const {
    return {std::min(weight, last_smoothing), std::max(0.0, weight - last_smoothing)};
  }

  /// The most timid that promise the goal, else the boldest.
  Weights reaching(const StepSpace& space, double goal) const {
    constexpr int most_decades = 20;
    constexpr int halvings = 8;  // to a percent
    const auto reaches = [&](double weight) { return space.promised_chi2(at(weight)) <= goal; };
    double weight = least, factor = 10;
    if (!reaches(weight)) return at(weight);
    for (int i = 0; i < most_decades && reaches(weight * factor); ++i) weight *= factor;
    for (int i = 0; i < halvings; ++i) {
      factor = std::sqrt(factor);
      if (reaches(weight * factor)) weight *= factor;
    }
    return at(weight);
  }
};

/// Until a few more directions hardly help the step that reaches the goal.
void fill(StepSpace& space, const Linearisation& linearisation, const WeightScale& scale, double goal) {
  constexpr int directions_a_round = 6;
  const double settled = knob("SET", 0.005);
  for (;;) {
    const Weights weights = scale.reaching(space, goal);
    const double before = space.gain(weights);
    for (int i = 0; i < directions_a_round; ++i) {
      if (!space.grow(linearisation, weights)) return;
    }
    if (before > (1 - settled) * space.gain(weights)) return;
  }
}

/// A step must not gain by losing the picks that it cannot fit, so one that it loses counts for twice its
/// own misfit or the mean, whichever is more. Picks that it wins have no misfit to compare.
double chi2_of_same_picks(const std::vector<double>& before, const survey::Iterate& misfit,
                          const std::vector<double>& after) {
  double sum = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (std::isnan(before[i])) continue;
    sum += std::isnan(after[i]) ? 2 * std::max(before[i], misfit.chi2) : after[i];
  }
  return sum / static_cast<double>(std::ssize(before) - misfit.unmatched);
}

class Descent {
 public:
  Descent(const Context& context, const survey::Survey& start, const Forward& forward, State& state)
      : context_(context),
        start_(start),
        settings_(*start.inversion),
        forward_(forward),
        state_(state),
        roughness_(roughness_matrix(settings_)),
        limits_(start),
        origin_(limits_.nearest_to(Vector::Zero(settings_.unknowns()))) {
    const bool is_fresh = state.unknowns.empty();
    if (is_fresh) state = {.unknowns = {origin_.begin(), origin_.end()}, .ambition = first_ambition};
    if (!trace(unknowns()) || here_->misfit().matched() == 0) {
      throw InputError(
          "no pick has an arrival in the starting model; check the picks' phases, and that vp rises with depth "
          "if the stations are on the surface. For first breaks, output.arrivals.method: eikonal always has one");
    }
    if (is_fresh) state.iterates = {with_smoothing(not_a_number<double>)};
    coverage_ = coverage_of(start_, unknowns(), *here_);
  }

  const Coverage& coverage() const { return coverage_; }

  bool is_over() const {
    return state_.is_stuck || std::ssize(state_.iterates) > settings_.iterations ||
           state_.iterates.back().chi2 <= settings_.chi2;
  }

  void iterate() {
    const double chi2 = here_->misfit().chi2();
    const WeightScale scale = weight_scale();
    const Vector from = unknowns(), change = from - origin_, gradient = here_->gradient();
    const double weight = std::isinf(scale.last_smoothing) ? scale.least : scale.last_smoothing;
    StepSpace space(*here_, roughness_, change, gradient,
                    limits_.free_to_move(from, gradient - weight * (roughness_ * change)), weight);
    fill(space, *here_, scale, goal_from(chi2));
    const double best = space.promised_chi2(scale.at(scale.least));
    context_.log.debug("{} directions promise a chi2 down to {:.4g}", space.size(), best);

    state_.is_stuck = true;
    if (best > std::max(settings_.chi2, (1 - least_gain) * chi2)) return;
    const survey::Iterate misfit = state_.iterates.back();
    const std::vector<double> squares = here_->squares();
    for (int tries = 0; tries < most_tries && state_.is_stuck; ++tries) {
      const double modest = settings_.smoothing ? best : std::lerp(chi2, best, share_of_best_gain);
      const Weights weights = scale.reaching(space, std::max(goal_from(chi2), modest));
      const Vector step = space.step(weights);
      const Vector to = limits_.nearest_to(from + step / std::max(1.0, step.lpNorm<Eigen::Infinity>() / longest_step));
      const double promised = std::min(state_.ambition, std::log(chi2 / std::max(space.promised_chi2(weights), 0.0)));
      const bool has_times = trace(to) && here_->misfit().matched() > 0;
      const double reached =
          has_times ? std::max(here_->misfit().chi2(), chi2_of_same_picks(squares, misfit, here_->squares())) : huge<double>;
      context_.log.debug("smoothing {:.3g} and damping {:.3g} promise a chi2 of {:.4g}, and give {:.4g}",
                         weights.smoothing, weights.damping, space.promised_chi2(weights), reached);
      if (reached < chi2) {
        accept(to, weights, promised, std::log(chi2 / reached));
      } else {
        state_.ambition = promised / retreat;
      }
    }
  }

 private:
  Eigen::Map<const Vector> unknowns() const { return {state_.unknowns.data(), std::ssize(state_.unknowns)}; }

  /// The last Jacobian goes first, as it may fill much of the memory.
  bool trace(const Vector& values) {
    here_.reset();
    std::optional<result::MemoryResult> traced = forward_(std::span(values.data(), values.size()));
    if (traced) here_.emplace(context_, start_, std::move(*traced));
    return here_.has_value();
  }

  survey::Iterate with_smoothing(double smoothing) const {
    const survey::Misfit& misfit = here_->misfit();
    return {misfit.rms(), misfit.chi2(), misfit.unmatched(), smoothing};
  }

  /// Smoothing is 1 / variance of the differences in ln vp between nodes, in units of the picks' variance,
  /// which chi2 measures. No rock is rougher than this allows.
  WeightScale weight_scale() const {
    if (settings_.smoothing) return {*settings_.smoothing, *settings_.smoothing};
    const double least_smoothing = knob("LS", 1);
    const survey::Iterate& last = state_.iterates.back();
    const double smoothing = std::isnan(last.smoothing) ? INFINITY : last.smoothing;
    return {std::min(least_smoothing * last.chi2, smoothing), smoothing};
  }

  /// Steps fall short of their promise, so the last aims past the target by chi2's own standard error.
  double goal_from(double chi2) const {
    constexpr double most_past_target = 0.05;
    const double aim = settings_.chi2 * (1 - std::min(most_past_target, std::sqrt(2 / matched_now())));
    return std::max(chi2 * std::exp(-state_.ambition), settings_.smoothing ? 0 : aim);
  }

  double matched_now() const {
    return static_cast<double>(std::ssize(start_.picks->rows) - state_.iterates.back().unmatched);
  }

  void accept(const Vector& to, const Weights& weights, double promised, double gained) {
    state_.unknowns.assign(to.begin(), to.end());
    state_.iterates.push_back(with_smoothing(weights.smoothing));
    state_.is_stuck = false;
    if (gained > kept_promise * promised) state_.ambition = std::clamp(2 * promised, state_.ambition, most_ambition);
    if (gained < broken_promise * promised) state_.ambition = promised / 2;
    coverage_ = coverage_of(start_, to, *here_);
  }

  const Context& context_;
  const survey::Survey& start_;
  const survey::Inversion& settings_;
  const Forward& forward_;
  State& state_;
  SparseMatrix roughness_;
  UnknownLimits limits_;
  Vector origin_;  ///< zeros, unless the starting model is out of bounds
  std::optional<Linearisation> here_;  ///< of the model that was last traced
  Coverage coverage_;
};

void log_misfit(const Log& log, const State& state) {
  const survey::Iterate& last = state.iterates.back();
  const std::size_t iteration = state.iterates.size() - 1;
  log.info("{}: RMS {:.4g} ms, chi2 {:.4g}{}{}", iteration == 0 ? "start" : fmt::format("iteration {}", iteration),
           1000 * last.rms, last.chi2, iteration == 0 ? "" : fmt::format(", smoothing {:.3g}", last.smoothing),
           last.unmatched == 0 ? "" : fmt::format(", {} picks have no arrival", last.unmatched));
}

void warn_if_not_fitted(const Log& log, const survey::Inversion& settings, const State& state) {
  const double chi2 = state.iterates.back().chi2;
  if (chi2 <= settings.chi2) return;
  const std::string fault = fmt::format("the picks are not fitted to their errors: chi2 is {:.4g}, and the target {}",
                                        chi2, settings.chi2);
  if (!state.is_stuck) {
    log.warning("{}, after {} iterations. Raise invert.iterations, or check picks.error", fault, settings.iterations);
    return;
  }
  log.warning(
      "{}, but no step fits better. Their errors may be {:.3g} times those given, or some are mispicked: look at "
      "the residuals. Or the model needs {}a finer invert.spacing, or a start nearer the truth",
      fault, std::sqrt(chi2 / settings.chi2),
      std::string(settings.smoothing ? "less invert.smoothing, " : "") + (settings.bounds ? "wider invert.bounds, " : ""));
}

void log_coverage(const Log& log, const survey::Survey& start, const Coverage& coverage) {
  if (coverage.unconstrained == 0) return;
  const physics::Frame& frame = start.model.frame;
  const std::string reach =
      coverage.x.empty() ? ""
                         : fmt::format(" Rays reach from x = {:.6g} to {:.6g} and z = {:.6g} to {:.6g} {};",
                                       frame.survey_x(coverage.x.low), frame.survey_x(coverage.x.high),
                                       frame.survey_z(coverage.z.low), frame.survey_z(coverage.z.high), name_of(start.units));
  log.info(
      "{:.2g}% of the model is not constrained: no ray passes there, and vp comes from the start and the "
      "smoothing.{} /illumination maps them",
      100 * coverage.unconstrained, reach);
}

}  // namespace

survey::InversionReport descend(const Context& context, const survey::Survey& start, const Forward& forward,
                                State& state, const std::function<void()>& keep) {
  Descent descent(context, start, forward, state);
  log_misfit(context.log, state);
  while (!descent.is_over()) {
    descent.iterate();
    keep();
    if (!state.is_stuck) log_misfit(context.log, state);
  }
  warn_if_not_fitted(context.log, *start.inversion, state);
  log_coverage(context.log, start, descent.coverage());
  return {state.iterates, descent.coverage().unconstrained};
}

}  // namespace raytrace::invert
