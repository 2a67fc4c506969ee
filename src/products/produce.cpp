#include "products/produce.hpp"

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "products/coverage.hpp"
#include "products/fan_search.hpp"
#include "products/rays.hpp"
#include "products/shots.hpp"
#include "trace/scene.hpp"

namespace raytrace::products {
namespace {

void warn_of_doubts(const survey::Survey& survey, trace::Tally tally) {
  const survey::Trace& settings = survey.trace;
  if (const auto rays = tally.counts["rays/drifting"] + tally.counts["rays/unstable_count"]; rays > 0) {
    log::warning(
        "{} rays have a drift above {:g} (up to {:.2g}), so their paths are inexact: shorten trace.step "
        "({:g} s), or smooth the model more",
        rays, large_drift, tally.peaks["rays/largest_drift"], settings.step);
  }
  if (const auto tubes = tally.counts["unresolved_tubes"]; tubes > 0) {
    log::warning(
        "refinement hit its limit in {} ray tubes, so arrivals may be missing, even first ones: "
        "smooth the model more, or shorten trace.max_time ({:g} s)",
        tubes, settings.max_time);
  }
  if (const auto waves = tally.counts["silent_head_waves"]; waves > 0) {
    log::warning("{} head waves are left out of the seismograms: ray theory gives them no amplitude", waves);
  }
}

}  // namespace

void produce(const Order& order, kernels::Backend& backend, trace::Sink& sink,
             const trace::Progress& progress) {
  const survey::Output& output = order.survey.output;
  const bool searches = output.tables || output.arrivals;
  const trace::Scene scene(order.survey, backend, searches && !inserts_rays(order.survey));
  const trace::Run run = {order.survey, order.shard, order.layout, scene, backend.capacity(), order.memory};
  const auto work_through = [&](const trace::Stage& stage) {
    trace::run_stage(run, stage, backend, sink, progress);
  };

  work_through(ray_stage(run));
  if (output.illumination && !output.illumination->of_arrivals) work_through(illumination_stage(run));
  if (searches) work_through(shot_stage(run));
  warn_of_doubts(order.survey, sink.tally());
}

double likely_steps(const survey::Survey& survey, const trace::Shard& shard) {
  const model::Model& model = survey.model;
  const model::Scales scales = trace::scales_of(survey);
  const double seconds = std::min(
      survey.trace.max_time, 2 * std::sqrt(model.width * model.height) / (scales.slowest + scales.fastest));
  const survey::Output& output = survey.output;
  auto rays = static_cast<double>(survey.angles.count);
  if (survey.trace.precision == survey::Precision::float64) rays *= 2;
  if (output.illumination) rays *= 3;
  if (output.tables || output.arrivals) rays += inserts_rays(survey) ? 3000 : 20000;
  if (output.arrivals) rays += 30 * static_cast<double>(survey.receivers.size());
  const auto fans = static_cast<double>(shard.shots_among(survey.shots.size()) * std::ssize(survey.phases));
  return fans * rays * seconds / survey.trace.step * (model.layers.size() > 1 ? 3 : 1);
}

}  // namespace raytrace::products
