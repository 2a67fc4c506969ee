#include "products/step_error.hpp"

#include <algorithm>
#include <cmath>

#include "base/round_numbers.hpp"
#include "run/scene.hpp"

namespace raytrace::products {
namespace {

/// A step is too long if so many of the sample's rays end further out than this share of the model's size. A
/// few may always graze a boundary, and go another way at any change of step.
constexpr double share_of_rays = 0.1, greatest_error = 1e-4;
/// A step that samples every detail errs much alike on all rays. A longer one may err only at one rough spot.
constexpr int few_rays = 32, many_rays = 256;

template <int D>
std::vector<physics::Launch<D>> sample_of(const survey::Survey& survey, int count) {
  // Multiples of the roots of primes spread evenly, and never fall in step with each other or with a list.
  const auto pick = [](int i, double prime, std::int64_t among) {
    return static_cast<std::int64_t>(std::fmod((i + 0.5) * std::sqrt(prime), 1.0) *
                                     static_cast<double>(among));
  };
  std::vector<physics::Launch<D>> launches;
  for (int i = 0; i < count; ++i) {
    const survey::Station shot = survey.shot(pick(i, 2, survey.shots.size()));
    launches.push_back({.position = shot.at<D>(),
                        .angle = survey.angles[pick(i, 5, survey.angles.count)],
                        .azimuth = D == 3 ? survey.azimuths[pick(i, 3, survey.azimuths.count)] : 90,
                        .stop_time = survey.trace.max_time,
                        .layer = shot.layer,
                        .phase = static_cast<int>(pick(i, 7, std::ssize(survey.phases)))});
  }
  return launches;
}

template <int D>
class StepTrial {
 public:
  StepTrial(const Context& context, const survey::Survey& survey, kernels::Backend& host)
      : survey_(survey),
        scene_(context, survey, host, run::Use::few_rays),
        queue_(host.open_queue(context.stop)),
        launches_(sample_of<D>(
            survey, survey.trace.step > survey.trace.doubtful_step->sound ? many_rays : few_rays)) {}

  /// How far rays end from where they do with a step that is shorter and samples every detail.
  double error_of(double step) const {
    const Ends ends = trace(step), better = trace(std::min(step, survey_.trace.doubtful_step->sound) / 2);
    std::vector<double> errors;
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      if (!(better.t[i] > 0)) continue;
      const double late = std::abs(ends.t[i] - better.t[i]) / norm(row(better.slowness, i));
      errors.push_back(
          min(late + norm(row(ends.position, i) - row(better.position, i)), survey_.model.size()));
    }
    std::ranges::sort(errors, std::greater());
    return errors.empty()
               ? 0
               : errors[static_cast<std::size_t>(share_of_rays * static_cast<double>(errors.size()))];
  }

 private:
  using Columns = Vec<std::vector<double>, D>;

  struct Ends {
    std::vector<double> t;
    Columns position, slowness;
  };

  static Vec<double, D> row(const Columns& of, std::size_t i) {
    return per_axis([&](const std::vector<double>& column) { return column[i]; }, of);
  }

  Ends trace(double step) const {
    const std::vector<double> column(launches_.size());
    std::vector<double> drifts = column;
    std::vector<physics::Status> statuses(launches_.size());
    Ends ends = {column};
    kernels::EndJob<double, D> job = {{launches_.data()}, {{ends.t.data()}, drifts.data(), statuses.data()}};
    for (int axis = 0; axis < D; ++axis) {
      job.ends.points.position[axis] = (ends.position[axis] = column).data();
      job.ends.points.slowness[axis] = (ends.slowness[axis] = column).data();
    }
    kernels::Tracing tracing = scene_.tracing(job, survey_.trace.max_time, run::Rays::of_angles);
    const auto set_step = [&]<class Engine>(Engine& engine) {
      using Stepper = typename Engine::Tracer::Stepper;
      if constexpr (!Stepper::controls_error) engine.tracer.stepper = Stepper(step);
    };
    std::visit(set_step, tracing.engine);
    queue_->trace(tracing, static_cast<int>(launches_.size()));
    return ends;
  }

  const survey::Survey& survey_;
  run::Scene scene_;
  std::unique_ptr<kernels::Queue> queue_;
  std::vector<physics::Launch<D>> launches_;
};

template <int D>
void try_step(const Context& context, const survey::Survey& survey, kernels::Backend& host) {
  const survey::DoubtfulStep& doubt = *survey.trace.doubtful_step;
  const StepTrial<D> trial(context, survey, host);
  const double allowed = greatest_error * survey.model.size(), error = trial.error_of(survey.trace.step);
  context.log.debug("trace.step: rays err by {:.2g} {}", error, name_of(survey.units));
  if (error <= allowed) return;

  // The error goes as the fourth power of the step, once that is short enough. Each guess is measured in
  // turn.
  double step = survey.trace.step;
  for (double left = error; left > allowed && step > doubt.accurate;) {
    constexpr double margin = 0.9;
    step = std::max(down_to_round(margin * step * std::pow(allowed / left, 0.25)), doubt.accurate);
    if (step > doubt.accurate) left = trial.error_of(step);
  }
  context.log.warning(
      "{}{} s is too long a step for the model: one ray in ten ends {:.2g} {} or more from where a shorter "
      "step takes it. Use a step of {} s or less, give trace.tolerance, or smooth the model (a grid's smooth "
      "key)",
      doubt.place, survey.trace.step, error, name_of(survey.units), step);
}

}  // namespace

void warn_of_long_step(const Context& context, const survey::Survey& survey, kernels::Backend& host) {
  if (survey.trace.doubtful_step) (survey.model.is_3d() ? try_step<3> : try_step<2>)(context, survey, host);
}

}  // namespace raytrace::products
