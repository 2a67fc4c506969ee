#include "products/shots.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "products/arrivals.hpp"
#include "products/fan_search.hpp"
#include "products/tables.hpp"
#include "products/two_point.hpp"

namespace raytrace::products {
namespace {

/// What all batches share.
struct Plan {
  std::optional<TablePlan> tables;
  std::optional<Synthesizer> synthesizer;
};

/// What a search has found. Making it writes nothing, so it can be tried again.
struct Findings {
  std::optional<Tables> tables;
  std::vector<Arrival> arrivals;

  Findings(const trace::Batch& batch, const Plan& plan) {
    std::optional<TwoPointSearch> two_point;
    if (plan.tables) tables.emplace(batch, *plan.tables);
    if (batch.run.survey.output.arrivals) two_point.emplace(batch);

    FanSearch search(batch);
    search.run([&](const kernels::Fan* fans, const kernels::Tube* tubes, int count) {
      if (tables) tables->paint(fans, tubes, count);
      if (two_point) two_point->seek(fans, tubes, count);
    });
    if (two_point) {
      arrivals = two_point->finish(search);
      batch.add_to("steps", two_point->steps());
      batch.add_to("unpolished_hits", two_point->unpolished());
    }
    batch.add_to("steps", search.steps());
    batch.add_to("unresolved_tubes", search.unresolved());
  }
};

/// How many rays a fan needs is known only afterwards, so a batch that does not fit is halved.
void search_shots(const trace::Batch& batch, const Plan& plan) {
  std::optional<Findings> found;
  try {
    found.emplace(batch, plan);
  } catch (const kernels::OutOfMemory&) {
    if (batch.count == 1) throw;
    const int half = batch.count / 2;
    search_shots({batch.run, batch.queue, batch.out, batch.first, half}, plan);
    search_shots({batch.run, batch.queue, batch.out, batch.first + half, batch.count - half}, plan);
    return;
  }
  if (found->tables) found->tables->put();
  if (batch.run.survey.output.arrivals) {
    put_arrivals(batch, std::move(found->arrivals), plan.synthesizer ? &*plan.synthesizer : nullptr);
  }
}

double shots_a_batch(const trace::Run& run, const Plan& plan) {
  const survey::Survey& survey = run.survey;
  const auto phases = static_cast<double>(survey.phases.size());
  const double in_kernels =
      phases * (FanSearch::likely_bytes(survey) + (plan.tables ? plan.tables->bytes() : 0));
  // A fan's tubes, and a few candidates a receiver, are kept track of on the host.
  const double receivers = survey.output.arrivals ? static_cast<double>(survey.receivers.size()) : 0;
  const double on_host = phases * (1e5 + 2000 * receivers);
  const double fan_steps =
      phases * (inserts_rays(survey) ? 500 : 2000) * survey.trace.max_time / survey.trace.step;
  return std::min({1.0 * run.capacity.shots_a_search,
                   std::ceil(static_cast<double>(run.shots()) / run.capacity.workers),
                   run.kernel_bytes() / in_kernels, 2 * run.worker_bytes() / on_host,
                   run.capacity.steps_a_batch / fan_steps});
}

}  // namespace

trace::Stage shot_stage(const trace::Run& run) {
  const survey::Output& output = run.survey.output;
  const auto plan = std::make_shared<Plan>();
  if (output.tables) plan->tables.emplace(run.survey);
  if (output.seismograms) plan->synthesizer.emplace(*output.seismograms);
  return {.counter = "shots_searched",
          .units = "shots",
          .total = run.shots(),
          .batch_size = shots_a_batch(run, *plan),
          .work = [plan](const trace::Batch& batch) { search_shots(batch, *plan); }};
}

}  // namespace raytrace::products
