#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "base/text.hpp"
#include "survey/limits.hpp"
#include "survey/sections.hpp"

namespace raytrace::survey {
namespace {

using model::Scales;

/// Going through text makes the result the double nearest to the decimal number.
double decimal(double digits, double exponent) {
  return text::parse_number(fmt::format("{:.0f}e{:.0f}", digits, exponent)).value();
}

/// The largest of 1, 2 or 5 times a power of ten that is not above `value`.
double down_to_round(double value) {
  const double exponent = std::floor(std::log10(value) + 1e-9);
  const double digit = value / std::pow(10, exponent) + 1e-6;
  return decimal(digit >= 5 ? 5 : digit >= 2 ? 2 : 1, exponent);
}

double up_to_two_digits(double value) {
  const double exponent = std::floor(std::log10(value)) - 1;
  return decimal(std::ceil(value / std::pow(10, exponent) - 1e-6), exponent);
}

/// The scales of each wave that some phase travels as.
std::vector<Scales> scales_in_use(const Survey& survey) {
  std::vector<Scales> scales;
  if (survey.travels_as(physics::Wave::p)) scales.push_back(survey.model.p_scales);
  if (survey.travels_as(physics::Wave::s)) scales.push_back(survey.model.s_scales);
  return scales;
}

/// Time for the slowest wave to cross the model's diagonal twice, and once more for each reflection.
double ample_time(const Survey& survey) {
  std::ptrdiff_t reflections = 0;
  for (const Phase& phase : survey.phases) {
    reflections =
        std::max(reflections, std::count_if(phase.events.begin(), phase.events.end(), [](const auto& event) {
                   return event.action == physics::Action::reflect;
                 }));
  }
  double slowest = huge<double>;
  for (const Scales& scales : scales_in_use(survey)) slowest = std::min(slowest, scales.slowest);
  const double diagonal = std::hypot(survey.model.width, survey.model.height);
  return up_to_two_digits(static_cast<double>(2 + reflections) * diagonal / slowest);
}

/// The step in which the velocity changes by `change` of itself, or a ray covers `share` of the finest
/// detail.
double step_for(const Survey& survey, double change, double share) {
  double step = huge<double>;
  for (const Scales& scales : scales_in_use(survey)) {
    step = std::min({step, change / scales.steepest, share * scales.finest / scales.fastest});
  }
  return step;
}

double accurate_step(const Survey& survey, double max_time) {
  double step = step_for(survey, 0.02, 0.05);
  for (const Scales& scales : scales_in_use(survey))
    step = std::min(step, survey.model.size() / (500 * scales.fastest));
  // Rounding down takes off less than this factor.
  constexpr double margin = 2.5;
  return down_to_round(
      std::max({step, margin * max_time / limits::steps_per_ray, margin * limits::least_positive}));
}

double ample_ray_spacing(const Survey& survey) {
  double finest = huge<double>;
  for (const Scales& scales : scales_in_use(survey)) finest = std::min(finest, scales.finest);
  return up_to_two_digits(std::clamp(0.4 * finest, survey.model.size() / 1000, survey.model.size() / 100));
}

void warn_if_rough(const Value& key, const Survey& survey, double step) {
  const double longest = step_for(survey, 0.3, 0.3);
  if (step <= longest) return;
  key.warn(fmt::format(
      "the model is too rough for a step of {} s, and rays will be inaccurate; use a step of {} s "
      "or less, or smooth the model (a grid's smooth key)",
      step, down_to_round(longest)));
}

}  // namespace

Trace read_trace(const Value& value, const Survey& survey) {
  const Section section = value.section({"max_time", "step", "precision", "ray_spacing"});
  const auto read_time = [&](std::string_view key, double chosen) {
    if (!section.has(key)) log::info("trace.{}: {} s, chosen from the model", key, chosen);
    return section.get_or(key, chosen).positive();
  };
  Trace trace;
  trace.max_time = read_time("max_time", ample_time(survey));
  trace.step = read_time("step", accurate_step(survey, trace.max_time));
  const Value step = section.blame("step");
  if (trace.max_time / trace.step > limits::steps_per_ray) {
    step.fail(
        fmt::format("{} s takes {:.3g} steps to reach the max_time of {} s, past the limit of {:g} a ray; "
                    "lengthen the step or shorten max_time",
                    trace.step, trace.max_time / trace.step, trace.max_time, limits::steps_per_ray));
  }
  warn_if_rough(step, survey, trace.step);
  trace.precision =
      static_cast<Precision>(section.get_or("precision", "single").choice({"single", "double"}));

  const Value ray_spacing = section.get_or("ray_spacing", ample_ray_spacing(survey));
  trace.ray_spacing = ray_spacing.positive();
  if (const double least = 1e-6 * survey.model.size(); trace.ray_spacing < least) {
    ray_spacing.refuse(fmt::format("at least {:.3g}, a millionth of the model's size", least));
  }
  return trace;
}

}  // namespace raytrace::survey
