#include "products/shots.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

#include "products/arrivals.hpp"
#include "products/tables.hpp"
#include "search/fan/two_point.hpp"

namespace raytrace::products {
namespace {

/// What all batches share.
struct Plan {
  search::FanSettings settings;
  std::optional<TablePlan> tables;
  std::optional<Synthesizer> synthesizer;
};

/// What a search has found. Making it writes nothing, so it can be tried again.
struct Findings {
  std::optional<Tables> tables;
  std::vector<Arrival> arrivals;

  Findings(const run::Batch& batch, const Plan& plan) {
    std::optional<search::TwoPointSearch> two_point;
    if (plan.tables) tables.emplace(batch, *plan.tables);
    if (batch.run.survey.output.has_arrivals_by(survey::Method::rays))
      two_point.emplace(batch, plan.settings);

    search::FanSearch fans(batch, plan.settings);
    fans.refine([&](const search::FinalTubes& tubes) {
      if (tables) tables->add(tubes);
      if (two_point) two_point->seek(tubes);
    });
    if (two_point) {
      arrivals = find_arrivals(batch, fans, *two_point);
      batch.add_to("steps", two_point->steps());
      batch.add_to("unpolished_hits", two_point->missed());
    }
    batch.add_to("steps", fans.steps());
    batch.add_to("unresolved_tubes", fans.unresolved());
  }
};

/// How many rays a fan needs is known only afterwards, so a batch that does not fit is halved.
void search_shots(const run::Batch& batch, const Plan& plan) {
  std::optional<Findings> found;
  try {
    found.emplace(batch, plan);
  } catch (const OutOfMemory&) {
    if (batch.count == 1) throw;
    const int half = batch.count / 2;
    search_shots({batch.run, batch.queue, batch.out, batch.first, half}, plan);
    search_shots({batch.run, batch.queue, batch.out, batch.first + half, batch.count - half}, plan);
    return;
  }
  if (found->tables) found->tables->put();
  if (batch.run.survey.output.has_arrivals_by(survey::Method::rays)) {
    put_arrivals(batch, std::move(found->arrivals), plan.synthesizer ? &*plan.synthesizer : nullptr);
  }
}

/// As many as the backend likes, if there are enough for all workers, they fit, and they are soon done.
double shots_a_batch(const run::Run& run, const Plan& plan) {
  // On the host: the open tubes of a fan, and a few candidates for each receiver with their aims and
  // arrivals.
  constexpr double tube_bytes_a_fan = 1e5;
  constexpr double bytes_a_receiver = 2000;

  const survey::Survey& survey = run.survey;
  const auto phases = static_cast<double>(survey.phases.size());
  const double receivers =
      survey.output.has_arrivals_by(survey::Method::rays) ? static_cast<double>(survey.receivers.size()) : 0;
  const double in_kernels = phases * (plan.settings.likely_bytes + (plan.tables ? plan.tables->bytes() : 0));
  const double on_host = phases * (tube_bytes_a_fan + bytes_a_receiver * receivers);
  const double steps = phases * plan.settings.likely_work * run.most_steps_a_ray();
  // A search sends nothing until it is done, so it may also use its share of the way to the writer.
  return std::min({1.0 * run.capacity.shots_a_search,
                   std::ceil(static_cast<double>(run.shots()) / run.capacity.workers),
                   run.kernel_bytes() / in_kernels, 2 * run.worker_bytes() / on_host,
                   run.capacity.steps_a_batch / steps});
}

}  // namespace

run::Stage shot_stage(const run::Run& run, const Solver& solver) {
  const survey::Output& output = run.survey.output;
  const auto plan = std::make_shared<Plan>(Plan{search::FanSettings(run.survey)});
  if (output.has_tables_by(survey::Method::rays)) plan->tables.emplace(run, plan->settings.lengths, solver);
  if (output.seismograms) plan->synthesizer.emplace(*output.seismograms);
  return {.counter = "shots_searched",
          .units = "shots",
          .total = run.shots(),
          .batch_size = shots_a_batch(run, *plan),
          .most_workers =
              output.tables && output.tables->fill ? solver.share_out(run.capacity.workers).workers : INT_MAX,
          .work = [plan](const run::Batch& batch) { search_shots(batch, *plan); }};
}

}  // namespace raytrace::products
