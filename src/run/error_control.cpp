#include "run/error_control.hpp"

#include <algorithm>
#include <cmath>

#include "model/strides.hpp"
#include "survey/scales.hpp"

namespace raytrace::run {
namespace {

/// Of the model's size: a tenth of the miss that aiming wants.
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

}  // namespace

std::optional<physics::DormandPrince> error_control_for(const Context& context, const survey::Survey& survey,
                                                        bool searches_in_double, PlacedData& data) {
  const survey::Trace& trace = survey.trace;
  const model::Model& model = survey.model;
  const bool is_asked = trace.tolerance > 0;
  if (!is_asked && !(searches_in_double && trace.step_is_default &&
                     (model.is_anisotropic() || fixed_steps_across(survey) > few_steps)))
    return std::nullopt;

  const double tolerance = is_asked ? trace.tolerance : search_tolerance * model.size();
  model::StrideMap map = model::map_strides(model, survey.waves(), tolerance, context);
  const double cost = cost_of_a_step * map.steps_across(model) + cost_of_a_layer * model.layer_count();
  if (!is_asked && cost > fixed_steps_across(survey)) return std::nullopt;
  if (!map.by_tile.empty()) map.view.by_tile = data.copy(map.by_tile);
  const model::Scales scales = survey::scales_of(survey);
  const double longest = std::min(trace.longest_step, trace.max_time);
  return physics::DormandPrince{.tolerance = tolerance,
                                .size = norm(model.extent<3>()),
                                .shortest = shortest_share * std::min(trace.step, longest),
                                .first = std::min(first_stride * model.size() / scales.fastest, longest),
                                .longest = longest,
                                .brief = trace.step,
                                .strides = map.view};
}

}  // namespace raytrace::run
