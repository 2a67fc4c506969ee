#include "run/error_control.hpp"

#include <algorithm>
#include <cmath>

#include "model/strides.hpp"
#include "survey/scales.hpp"

namespace raytrace::run {
namespace {

/// Of the model's size: a tenth of the miss that aiming wants. With more, grazing and critical rays are lost.
constexpr double search_tolerance = 1e-8;
/// Of the model's size: the first step, which finds the right length in a try or two.
constexpr double first_stride = 0.01;
/// Of the default step. The rock that sets that is far from needing less.
constexpr double shortest_share = 1e-3;

/// In steps of RK4, as measured: an error-controlled step, and landing on the top of a layer.
constexpr double cost_of_a_step = 6, cost_of_a_layer = 50;
/// With fewer steps across an isotropic model than this, RK4 takes less of a search's time than keeping its
/// rays' points.
constexpr double few_steps = 2500;

double fixed_steps_across(const survey::Survey& survey) {
  const model::Scales scales = survey::scales_of(survey);
  return survey.model.size() / (std::sqrt(scales.slowest * scales.fastest) * survey.trace.step);
}

physics::DormandPrince stepper_for(const survey::Survey& survey, double tolerance, model::StrideMap map,
                                   PlacedData& data) {
  const survey::Trace& trace = survey.trace;
  const model::Model& model = survey.model;
  if (!map.by_tile.empty()) map.view.by_tile = data.copy(map.by_tile);
  const double longest = std::min(trace.longest_step, trace.max_time);
  return {.tolerance = tolerance,
          .size = norm(model.extent<3>()),
          .shortest = shortest_share * std::min(trace.step, longest),
          .first = std::min(first_stride * model.size() / survey::scales_of(survey).fastest, longest),
          .longest = longest,
          .brief = trace.step,
          .strides = map.view};
}

}  // namespace

std::optional<physics::DormandPrince> error_control_of_rays(const Context& context,
                                                            const survey::Survey& survey, PlacedData& data) {
  const double tolerance = survey.trace.tolerance;
  if (tolerance == 0) return std::nullopt;
  return stepper_for(survey, tolerance, model::map_strides(survey.model, survey.waves(), tolerance, context),
                     data);
}

std::optional<physics::DormandPrince> error_control_of_search(const Context& context,
                                                              const survey::Survey& survey,
                                                              PlacedData& data) {
  const survey::Trace& trace = survey.trace;
  const model::Model& model = survey.model;
  const bool is_asked = trace.tolerance > 0;
  const bool may_gain =
      trace.step_is_default && (model.is_anisotropic() || fixed_steps_across(survey) > few_steps);
  if (!is_asked && !may_gain) return std::nullopt;

  const double tolerance =
      std::min(is_asked ? trace.tolerance : huge<double>, search_tolerance * model.size());
  model::StrideMap map = model::map_strides(model, survey.waves(), tolerance, context);
  if (map.has_detail_throughout(model)) return std::nullopt;
  const double cost = cost_of_a_step * map.steps_across(model) + cost_of_a_layer * model.layer_count();
  if (!is_asked && cost > fixed_steps_across(survey)) return std::nullopt;
  return stepper_for(survey, tolerance, std::move(map), data);
}

double fixed_step_of_search(const survey::Survey& survey) {
  const survey::Trace& trace = survey.trace;
  if (trace.tolerance == 0) return trace.step;
  // The default step errs by about a search's tolerance, and errors go as the fourth power of the step.
  return trace.step / std::ceil(std::pow(search_tolerance * survey.model.size() / trace.tolerance, 0.25));
}

}  // namespace raytrace::run
