#include "products/produce.hpp"

#include <algorithm>
#include <cmath>

#include "products/coverage.hpp"
#include "products/doubts.hpp"
#include "products/eikonal/stage.hpp"
#include "products/peak_memory.hpp"
#include "products/rays.hpp"
#include "products/search_budget.hpp"
#include "products/shots.hpp"
#include "products/step_error.hpp"
#include "run/scene.hpp"
#include "search/fan/settings.hpp"
#include "survey/scales.hpp"

namespace raytrace::products {

void produce(const Context& context, const Order& order, kernels::Backend& backend, kernels::Backend& host,
             result::Sink& sink, const run::Progress& progress) {
  warn_of_long_step(context, order.survey, host);
  const survey::Output& output = order.survey.output;
  const bool searches = output.is_by(survey::Method::rays);
  const bool needs_double = searches && search::FanSettings(order.survey).needs_double;
  const run::Scene scene(context, order.survey, backend,
                         needs_double ? run::Use::run_with_double : run::Use::run);
  const run::Run run = {context, order.survey,       order.shard, order.layout,
                        scene,   backend.capacity(), order.memory};
  warn_if_memory_is_short(run);
  const auto work_through = [&](const run::Stage& stage) {
    run::run_stage(run, stage, backend, sink, progress);
  };

  if (order.survey.traces_rays()) work_through(ray_stage(run));
  if (output.illuminates_by_rays()) work_through(illumination_stage(run));
  const Solver solver(run, backend);
  if (searches) {
    run::Run search = run;
    search.capacity = capacity_for_search(run.survey, run.capacity);
    run::run_stage(search, shot_stage(search, solver, host), backend, sink, progress);
  }
  if (output.is_by(survey::Method::eikonal)) work_through(eikonal_stage(run, solver));
  warn_of_doubts(context.log, order.survey, sink.tally());
}

double likely_steps(const survey::Survey& survey, const result::Shard& shard) {
  // Rough costs, in float32 rays of one layer. They only decide whether a GPU is worth starting.
  constexpr double ray_in_double = 2;
  constexpr double ray_with_coverage = 3;
  constexpr double ray_from_wavefront = 6;  // with the judging and gridding of its tube
  constexpr double search_ray_in_double = 10;
  constexpr double aiming_at_a_receiver = 30;
  constexpr double among_layers = 3;

  const survey::Output& output = survey.output;
  auto rays = static_cast<double>(survey.rays_per_phase());
  if (!survey.trace.in_single()) rays *= ray_in_double;
  if (output.illumination) rays *= ray_with_coverage;
  if (output.is_by(survey::Method::rays)) {
    const search::FanSettings fan(survey);
    rays += fan.likely_work * (fan.in_single ? ray_from_wavefront : search_ray_in_double);
  }
  if (output.has_arrivals_by(survey::Method::rays))
    rays += aiming_at_a_receiver * static_cast<double>(survey.receivers.size());
  const auto fans = static_cast<double>(shard.shots_among(survey.shots.size()) * std::ssize(survey.phases));
  const double steps_a_ray = survey::ray_durations(survey, survey.trace.max_time).typical / survey.trace.step;
  return fans * rays * steps_a_ray * (survey.model.layer_count() > 1 ? among_layers : 1) +
         likely_solver_steps(survey, shard);
}

}  // namespace raytrace::products
