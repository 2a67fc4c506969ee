#include <algorithm>
#include <cmath>

#include "base/round_numbers.hpp"
#include "input/limits.hpp"
#include "input/sections.hpp"
#include "model/vertical_axis.hpp"

namespace raytrace::input {
namespace {

using model::Scales;

/// How much of the model a step may take in.
struct Stride {
  double change;  ///< of the velocity, as a share of itself
  double detail;  ///< the share of the finest detail that a ray covers
};

/// RK4's error follows the fourth power of these, which is under 1e-5 for the default step, and about a
/// percent for the longest that still samples every detail.
constexpr Stride accurate_stride = {0.02, 0.05};
constexpr Stride longest_stride = {0.3, 0.3};

/// Where the velocity is constant, the default step still samples a path this often across the model.
constexpr double least_steps_across = 500;

/// By default neighbouring rays may part by this share of the finest detail, so that no tube straddles one,
/// but the model is always between so many tubes wide: the one bounds the error, the other the cost.
constexpr double spacing_per_detail = 0.4;
constexpr double least_tubes_across = 100;
constexpr double most_tubes_across = 1000;
/// In 3-D the cost goes as their square.
constexpr double least_tubes_across_3d = 40;
constexpr double most_tubes_across_3d = 100;
constexpr double spacing_per_detail_3d = 0.7;
/// Rays this share of a boundary's least radius of curvature apart pass none of its bumps unseen.
constexpr double spacing_per_radius = 0.5;

/// The scales of each wave that some phase travels as.
std::vector<Scales> scales_in_use(const survey::Survey& survey) {
  std::vector<Scales> scales;
  for (const physics::Wave wave : survey.waves()) scales.push_back(survey.model.scales(wave));
  return scales;
}

/// Time for the slowest wave to cross the model's diagonal twice, and once more for each reflection.
double ample_time(const survey::Survey& survey) {
  std::ptrdiff_t reflections = 0;
  for (const survey::Phase& phase : survey.phases) {
    reflections =
        std::max(reflections, std::count_if(phase.events.begin(), phase.events.end(), [](const auto& event) {
                   return event.action == physics::Action::reflect;
                 }));
  }
  double slowest = huge<double>;
  for (const Scales& scales : scales_in_use(survey)) slowest = std::min(slowest, scales.slowest);
  const double diagonal =
      std::hypot(std::hypot(survey.model.width, survey.model.breadth), survey.model.height);
  return up_to_two_digits(static_cast<double>(2 + reflections) * diagonal / slowest);
}

double latest_pick(const survey::Survey& survey) {
  if (!survey.picks) return 0;
  return std::ranges::max_element(survey.picks->rows, {}, &survey::Pick::time)->time;
}

/// The default. It leaves room for a model that predicts the picks this many times too late.
double time_for_picks(const Value& trace, const survey::Survey& survey, double latest) {
  constexpr double room = 1.5;
  const double ample = ample_time(survey);
  if (latest > ample) {
    trace.log().warning(
        "the latest pick is at {:.6g} s, but {} s take the slowest wave across the model and back; if the "
        "times are in ms, say so in their heading, as in 'time (ms)'",
        latest, ample);
  }
  return room * latest > ample ? up_to_two_digits(room * latest) : ample;
}

double step_for(const survey::Survey& survey, const Stride& stride) {
  double step = huge<double>;
  for (const Scales& scales : scales_in_use(survey)) {
    step = std::min({step, stride.change / scales.steepest, stride.detail * scales.finest / scales.fastest});
  }
  return step;
}

double accurate_step(const survey::Survey& survey, double max_time) {
  double step = step_for(survey, accurate_stride);
  for (const Scales& scales : scales_in_use(survey))
    step = std::min(step, survey.model.size() / (least_steps_across * scales.fastest));
  // Rounding down takes off less than this factor.
  constexpr double margin = 2.5;
  return down_to_round(
      std::max({step, margin * max_time / limits::steps_per_ray, margin * limits::least_positive}));
}

double ample_ray_spacing(const survey::Survey& survey) {
  double finest = huge<double>;
  for (const Scales& scales : scales_in_use(survey)) finest = std::min(finest, scales.finest);
  const model::Model& model = survey.model;
  const double size = model.size();
  if (!model.is_3d())
    return up_to_two_digits(
        std::clamp(spacing_per_detail * finest, size / most_tubes_across, size / least_tubes_across));
  double bend = 0;
  for (const model::Layer3d& layer : model.layers3d) bend = std::max(bend, layer.top.bend);
  for (const model::Reflector& reflector : model.reflectors) bend = std::max(bend, reflector.surface.bend);
  const double spacing =
      std::min(spacing_per_detail_3d * finest, bend > 0 ? spacing_per_radius / bend : size);
  return up_to_two_digits(std::clamp(spacing, size / most_tubes_across_3d, size / least_tubes_across_3d));
}

double read_time(const Section& section, const survey::Survey& survey, std::string_view key, double chosen) {
  if (!section.has(key) && survey.traces_rays())
    section.log().info("trace.{}: {} s, chosen from the model", key, chosen);
  return section.get_or(key, chosen).positive();
}

double read_tolerance(const Value& value, const model::Model& model) {
  const double least = limits::least_tolerance_per_size * model.size();
  const double most = limits::most_tolerance_per_size * model.size();
  if (value.positive() < least || value.number() > most)
    value.refuse(fmt::format("a length from {:.3g} to {:.3g}, a hundredth of the model's size", least, most));
  return value.number();
}

void read_steps(const Section& section, const survey::Survey& survey, survey::Trace& trace) {
  const double accurate = accurate_step(survey, trace.max_time);
  if (const std::optional<Value> tolerance = section.find("tolerance")) {
    trace.tolerance = read_tolerance(*tolerance, survey.model);
    if (const std::optional<Value> longest = section.find("step")) trace.longest_step = longest->positive();
    trace.step = std::min(accurate, trace.longest_step);
  } else {
    trace.step = read_time(section, survey, "step", accurate);
  }
  trace.step_is_default = trace.step == accurate;  // so that the resolved survey gives the same result
  const Value step = section.blame("step");
  if (trace.max_time / trace.step > limits::steps_per_ray) {
    step.fail(
        fmt::format("{} s takes {:.3g} steps to reach the max_time of {} s, past the limit of {:g} a ray; "
                    "lengthen the step or shorten max_time",
                    trace.step, trace.max_time / trace.step, trace.max_time, limits::steps_per_ray));
  }
  if (survey.traces_rays() && trace.step > std::max(accurate, step_for(survey, accurate_stride)))
    trace.doubtful_step = {std::max(accurate, step_for(survey, longest_stride)), accurate, step.located("")};
}

}  // namespace

Section trace_section(const Value& value) {
  return value.section({"max_time", "step", "tolerance", "precision", "ray_spacing", "spacing"});
}

survey::Trace read_trace(const Value& value, const survey::Survey& survey) {
  const Section section = trace_section(value);
  survey::Trace trace;
  const double latest = latest_pick(survey);
  trace.max_time = read_time(section, survey, "max_time", time_for_picks(value, survey, latest));
  if (survey.traces_rays() && latest > trace.max_time) {
    section.blame("max_time")
        .warn(fmt::format(
            "rays stop at {} s, before the latest pick at {:.6g} s, which may then have no arrival; raise it",
            trace.max_time, latest));
  }
  read_steps(section, survey, trace);
  trace.precision =
      static_cast<survey::Precision>(section.get_or("precision", "single").choice({"single", "double"}));
  const bool has_single_engine = !survey.model.is_anisotropic() ||
                                 (survey.is_all_direct_p() && model::shear_about_vertical_axis(survey.model));
  trace.arithmetic = trace.tolerance == 0 && has_single_engine ? trace.precision : survey::Precision::float64;

  trace.ample_ray_spacing = ample_ray_spacing(survey);
  const Value ray_spacing = section.get_or("ray_spacing", trace.ample_ray_spacing);
  trace.ray_spacing = ray_spacing.positive();
  if (const double least = (survey.model.is_3d() ? limits::least_ray_spacing_per_size_3d
                                                 : limits::least_ray_spacing_per_size) *
                           survey.model.size();
      trace.ray_spacing < least) {
    ray_spacing.refuse(fmt::format("at least {:.3g}, a {} of the model's size", least,
                                   survey.model.is_3d() ? "ten-thousandth" : "millionth"));
  }
  return trace;
}

}  // namespace raytrace::input
