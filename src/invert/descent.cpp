#include "invert/descent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "invert/roughness.hpp"
#include "invert/uniform_step.hpp"
#include "invert/unknown_limits.hpp"
#include "invert/verdict.hpp"
#include "invert/weight_scale.hpp"

namespace raytrace::invert {
namespace {

/// A step aims no lower than this share of chi2, so that the large features settle before the small.
constexpr double boldest_goal = 0.2;
/// The last tenth of what a step could gain costs most of its roughness.
constexpr double share_of_best_gain = 0.9;
/// No step changes vp by more than a factor of e.
constexpr double longest_step = 1;
/// Per unit of chi2. Less would let neighbouring nodes differ by more than any two rocks do.
constexpr double least_smoothing = 0.1;
/// Rays part without bound in a model whose neighbouring nodes differ by more than about a fifth, and a
/// search for them then takes hours.
constexpr double least_smoothing_for_rays = 20;

/// Levenberg and Marquardt's rule. A step that keeps most of its promise eases the damping, and one that
/// keeps little, or fits worse, has the next one shortened. Promises are counted in the logarithm of chi2.
constexpr double kept_promise = 0.6, broken_promise = 0.25;
constexpr double easing = 3, share_after_broken = 0.6, share_after_worse = 0.4;
constexpr int most_tries = 5;
/// For rays, a uniform step is tried first if it promises this share of the way to the goal, and else once so
/// many others have failed.
constexpr double enough_for_uniform = 0.7;
constexpr int tries_before_uniform = 2;

/// An inversion is stuck when so many iterations together gain less than this share of chi2, unless it
/// is the damping that holds them back.
constexpr std::size_t slow_iterations = 3;
constexpr double slow_gain = 0.01;

/// Until a few more directions hardly help the step that reaches the goal.
void fill(StepSpace& space, const Linearisation& linearisation, const WeightScale& scale, double goal) {
  constexpr int directions_a_round = 6;
  constexpr double settled_share = 0.03;  // of the step's gain
  for (;;) {
    const Weights weights = scale.reaching(space, goal);
    const double before = space.gain(weights);
    for (int i = 0; i < directions_a_round; ++i) {
      if (!space.grow(linearisation, weights)) return;
    }
    if (before > (1 - settled_share) * space.gain(weights)) return;
  }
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
    const Vector first = state.unknowns.empty() ? origin_ : unknowns();
    trace(first);
    if (here_->misfit().matched() == 0) {
      throw InputError(
          "no pick has an arrival in the starting model; check the picks' phases, and that vp rises with "
          "depth if the stations are on the surface. First breaks always have one by output.arrivals.method: "
          "eikonal");
    }
    adopt(first);
    if (state.iterates.empty()) record(not_a_number<double>);
  }

  const Findings& findings() const { return findings_; }

  bool is_over() const {
    return state_.is_stuck || std::ssize(state_.iterates) > settings_.iterations ||
           state_.iterates.back().chi2 <= settings_.chi2;
  }

  /// False if no step fits better.
  bool iterate() {
    const Vector from = unknowns(), change = from - origin_, gradient = here_->gradient();
    const Vector diagonal = here_->normal_diagonal();
    WeightScale scale = weight_scale(diagonal);
    const Vector pull = gradient - scale.last.smoothing * (roughness_ * change);
    StepSpace space(here_->misfit(), settings_.grids, roughness_,
                    {gradient, diagonal, change, limits_.free_to_move(from, pull)}, scale.last);
    fill(space, *here_, scale, goal());

    const Vector uniform = by_rays() ? uniform_step(settings_, *here_, gradient) : Vector();
    const auto matched = static_cast<double>(here_->misfit().matched());
    const bool uniform_suffices = by_rays() && gradient.dot(uniform) / matched >=
                                                   enough_for_uniform * (here_->misfit().chi2() - goal());
    const int uniform_turn = uniform_suffices ? 0 : tries_before_uniform;
    const double damping = state_.damping;
    for (int tries = 0; tries < most_tries; ++tries) {
      if (by_rays() && tries == uniform_turn && try_uniform(from, uniform, scale.last.smoothing)) {
        state_.damping = damping;
        return true;
      }
      scale.last.damping = state_.damping;
      if (try_step(from, space, choose(space, scale))) return true;
    }
    state_.is_stuck = true;
    return false;
  }

 private:
  Vector unknowns() const {
    return Eigen::Map<const Vector>(state_.unknowns.data(), std::ssize(state_.unknowns));
  }

  bool by_rays() const { return start_.output.has_arrivals_by(survey::Method::rays); }

  /// The last Jacobian goes first, as it may fill much of the memory.
  void trace(const Vector& values) {
    here_.reset();
    here_.emplace(context_, start_, forward_(std::span(values.data(), values.size())));
  }

  Vector end_of(const Vector& from, const Vector& step) const {
    return limits_.nearest_to(from + step / std::max(1.0, step.lpNorm<Eigen::Infinity>() / longest_step));
  }

  /// Traces a model, and gives the chi2 by which it is judged; huge if there can be no such model.
  double judge(const Vector& values) {
    findings_.refusal.clear();
    findings_.picks_lost = 0;
    try {
      trace(values);
    } catch (const InputError& error) {
      findings_.refusal = error.what();
      return huge<double>;
    }
    findings_.picks_lost =
        std::max<std::int64_t>(0, here_->misfit().unmatched() - state_.iterates.back().unmatched);
    return here_->misfit().matched() == 0 ? huge<double>
                                          : std::max(here_->misfit().chi2(), chi2_of_same_picks());
  }

  bool try_uniform(const Vector& from, const Vector& step, double smoothing) {
    const Vector to = end_of(from, step);
    const double reached = judge(to);
    context_.log.debug("a uniform step gives a chi2 of {:.4g}", reached);
    if (!(reached < (1 - slow_gain) * state_.iterates.back().chi2)) return false;
    adopt(to);
    record(smoothing);
    return true;
  }

  void adopt(const Vector& traced) {
    state_.unknowns.assign(traced.begin(), traced.end());
    findings_ = {.times = here_->times(),
                 .coverage = coverage_of(start_, traced, limits_, *here_),
                 .paths_on_floor = here_->paths_on_floor()};
  }

  void record(double smoothing) {
    const survey::Misfit& misfit = here_->misfit();
    state_.iterates.push_back({misfit.rms(), misfit.chi2(), misfit.unmatched(), smoothing});
  }

  bool is_slow() const {
    const std::vector<survey::Iterate>& iterates = state_.iterates;
    return iterates.size() > slow_iterations &&
           iterates.back().chi2 > (1 - slow_gain) * iterates[iterates.size() - 1 - slow_iterations].chi2;
  }

  WeightScale weight_scale(const Vector& normal_diagonal) const {
    if (settings_.smoothing) return {*settings_.smoothing, {*settings_.smoothing, state_.damping}};
    const survey::Iterate& last = state_.iterates.back();
    const double least = (by_rays() ? least_smoothing_for_rays : least_smoothing) * last.chi2;
    // The first leaves the picks a say in little but a constant.
    const double smoothing =
        std::isnan(last.smoothing)
            ? std::max(least, normal_diagonal.sum() * static_cast<double>(normal_diagonal.size()))
            : last.smoothing;
    return {std::min(least, smoothing), {smoothing, state_.damping}};
  }

  /// Steps fall short of their promise, so the last aims past the target by chi2's own standard error.
  double goal() const {
    constexpr double most_past_target = 0.05;
    const survey::Iterate& last = state_.iterates.back();
    const double past = std::sqrt(2 / static_cast<double>(std::ssize(findings_.times) - last.unmatched));
    return std::max(boldest_goal * last.chi2,
                    settings_.smoothing ? 0 : settings_.chi2 * (1 - std::min(past, most_past_target)));
  }

  Weights choose(const StepSpace& space, const WeightScale& scale) const {
    const double within_reach =
        std::lerp(state_.iterates.back().chi2, space.promised_chi2(scale.boldest()), share_of_best_gain);
    if (within_reach <= goal()) return scale.reaching(space, goal());
    return {scale.reaching(space, within_reach).smoothing, scale.last.damping};
  }

  bool try_step(const Vector& from, const StepSpace& space, const Weights& weights) {
    const Vector to = end_of(from, space.step(weights));
    const double chi2 = state_.iterates.back().chi2, promised = space.promised_chi2(weights);
    const double reached = judge(to);
    context_.log.debug(
        "smoothing {:.3g} and damping {:.3g} promise a chi2 of {:.4g} in {} directions, and give {:.4g}",
        weights.smoothing, weights.damping, promised, space.size(), reached);

    if (!(reached < chi2)) {
      state_.damping = damping_to_shorten(space, weights, share_after_worse);
      return false;
    }
    const double gain = std::log(chi2 / reached), promise = std::log(chi2 / std::max(promised, goal()));
    const bool is_held_back = gain > kept_promise * promise && state_.damping > weights.smoothing;
    if (gain > kept_promise * promise) state_.damping /= easing;
    if (gain < broken_promise * promise)
      state_.damping = damping_to_shorten(space, weights, share_after_broken);
    adopt(to);
    record(weights.smoothing);
    state_.is_stuck = is_slow() && !is_held_back;
    return true;
  }

  /// A step must not gain by losing the picks that it cannot fit, so one that it loses counts for twice its
  /// own misfit or the mean, whichever is more. Those that it wins have no misfit to compare.
  double chi2_of_same_picks() const {
    const survey::Iterate& last = state_.iterates.back();
    double sum = 0;
    for (std::size_t i = 0; i < findings_.times.size(); ++i) {
      if (std::isnan(findings_.times[i])) continue;
      const survey::Pick& pick = start_.picks->rows[i];
      const auto misfit = [&](double time) { return square((pick.time - time) / pick.error); };
      const double now = here_->times()[i];
      sum += std::isnan(now) ? 2 * std::max(misfit(findings_.times[i]), last.chi2) : misfit(now);
    }
    return sum / static_cast<double>(std::ssize(findings_.times) - last.unmatched);
  }

  const Context& context_;
  const survey::Survey& start_;
  const survey::Inversion& settings_;
  const Forward& forward_;
  State& state_;
  SparseMatrix roughness_;
  UnknownLimits limits_;
  Vector origin_;                      ///< zeros, unless the starting model is out of bounds
  std::optional<Linearisation> here_;  ///< of the model that was last traced
  Findings findings_;                  ///< of the model that was last accepted
};

}  // namespace

Outcome descend(const Context& context, const survey::Survey& start, const Forward& forward, State& state,
                const std::function<void()>& keep) {
  Descent descent(context, start, forward, state);
  log_last_iterate(context.log, state);
  while (!descent.is_over()) {
    const bool has_stepped = descent.iterate();
    keep();
    if (has_stepped) log_last_iterate(context.log, state);
  }
  const Findings& findings = descent.findings();
  give_verdict(context.log, start, state, findings);
  return {{state.iterates, findings.coverage.unconstrained}, findings.times};
}

}  // namespace raytrace::invert
