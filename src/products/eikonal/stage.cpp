#include "products/eikonal/stage.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/memory.hpp"
#include "products/arrival_rows.hpp"
#include "products/eikonal/arrivals.hpp"
#include "products/eikonal/receiver_times.hpp"
#include "products/eikonal/tables.hpp"
#include "survey/lattice.hpp"
#include "survey/stations.hpp"

namespace raytrace::products {
namespace {

using Stations = std::vector<survey::Station>;

std::int64_t shots_in_use(const survey::Survey& survey, const result::Shard& shard) {
  std::int64_t count = 0;
  for (std::int64_t i = 0; i < shard.shots_among(survey.shots.size()); ++i)
    count += survey.is_idle(shard.shot(i)) ? 0 : 1;
  return count;
}

/// The receivers in use, if it is less work to solve for them than for the shots; by reciprocity the times
/// are the same. Only the survey decides, as the two ways differ by the solver's error.
Stations receivers_to_solve_for(const survey::Survey& survey) {
  const survey::Points& points = survey.receivers;
  if (!survey.output.has_arrivals_by(survey::Method::eikonal) ||
      survey.output.has_tables_by(survey::Method::eikonal) || points.moving) {
    return {};
  }
  std::vector<bool> used(points.size(), !survey.pairs);
  if (survey.pairs) {
    for (const auto& [shot, receiver] : *survey.pairs) used[receiver] = true;
  }
  // With `pairs` idle shots count, so that such a survey keeps the times that version 1.2 gave it.
  const std::int64_t shots = survey.picks ? shots_in_use(survey, {}) : survey.shots.size();
  if (std::count(used.begin(), used.end(), true) >= shots) return {};
  Stations stations;
  for (std::int64_t i = 0; i < points.size(); ++i) {
    if (!used[i]) continue;
    if (const auto station = survey::station_of(survey.model, points, i)) stations.push_back(*station);
  }
  return stations;
}

template <int D>
std::int64_t pairs_in(double bytes, const survey::Survey& survey) {
  return 1 + static_cast<std::int64_t>(bytes / bytes_a_pair<D>(survey));
}

void advise_of_memory(const run::Run& run, const Solver& solver, std::int64_t sources, const char* gain) {
  if (!run.on_host()) return;
  run.context.log.hint(Message("the solver is short of memory; with ") +
                       Setting{Option::memory, memory_setting(solver.memory_for(sources))} + " it would " +
                       gain);
}

/// `shots` are those of the batch that are in use, and make one group.
template <int D>
void solve_and_put(const run::Batch& batch, const Solver& solver, const Groups& groups,
                   const Stations& shots) {
  const survey::Survey& survey = batch.run.survey;
  if (shots.empty()) return count_pairs(batch);
  Solutions<D> solutions;
  solver.solve(shots, groups, solutions);
  if (survey.output.has_tables_by(survey::Method::eikonal))
    put_eikonal_tables(batch, solver, solutions, groups.workers);
  if (!survey.output.has_arrivals_by(survey::Method::eikonal)) return;
  put_eikonal_arrivals<D>(batch, solver, pairs_in<D>(solver.scratch_bytes(groups.workers), survey),
                          [&](std::span<Pair<D>> pairs) {
                            std::vector<Pair<D>*> all;
                            for (Pair<D>& pair : pairs) all.push_back(&pair);
                            follow_pairs<D>(batch.queue, survey, {shots, false, solutions}, all);
                          });
}

/// Each batch solves for its own shots. It is long enough to hold a group of those in use, on average.
template <int D>
void work_from_shots(const run::Run& run, const Solver& solver, run::Stage& stage) {
  const std::int64_t in_use = shots_in_use(run.survey, run.shard);
  const Groups groups = solver.share_out(in_use);
  const std::int64_t at_full_speed =
      std::int64_t{run.capacity.workers} * sources_a_sweep(run.survey, run.capacity);
  if (solver.room() < at_full_speed && in_use >= at_full_speed)
    advise_of_memory(run, solver, at_full_speed, "take more shots at once");
  stage.batch_size =
      std::ceil(static_cast<double>(groups.size * run.shots()) / std::max(1.0, static_cast<double>(in_use)));
  stage.most_workers = groups.workers;
  stage.work = [&solver, groups](const run::Batch& batch) {
    for (int first = 0, end = 0; first < batch.count; first = end) {
      Stations shots;
      for (; end < batch.count && std::ssize(shots) < groups.size; ++end) {
        if (!batch.run.survey.is_idle(batch.shot(end)))
          shots.push_back(batch.run.survey.shot(batch.shot(end)));
      }
      solve_and_put<D>({batch.run, batch.queue, batch.out, batch.first + first, end - first}, solver, groups,
                       shots);
    }
  };
}

template <int D>
void work_from_receivers(const run::Run& run, const Solver& solver, Stations receivers, run::Stage& stage) {
  const survey::Survey& survey = run.survey;
  const double pairs_a_shot = static_cast<double>(survey.phases.size()) * survey.receivers_a_shot();
  const auto times = std::make_shared<ReceiverTimes<D>>(run, solver, std::move(receivers));
  const int workers = times->are_kept() ? run.capacity.workers : 1;
  // Times that are not kept are solved for again by each batch, so the room that they leave goes to its
  // pairs.
  const std::int64_t most_pairs = pairs_in<D>(solver.scratch_bytes(workers) + times->spare_bytes(), survey);
  stage.batch_size = std::min(static_cast<double>(most_pairs) / pairs_a_shot,
                              std::ceil(static_cast<double>(run.shots()) / workers));
  if (!times->are_kept() && stage.batch_size < static_cast<double>(run.shots()))
    advise_of_memory(run, solver, times->places(),
                     "keep each receiver's times, and not solve for them again");
  stage.most_workers = workers;
  stage.work = [&solver, times, most_pairs](const run::Batch& batch) {
    put_eikonal_arrivals<D>(batch, solver, most_pairs,
                            [&](std::span<Pair<D>> pairs) { times->follow(batch.queue, pairs); });
  };
}

}  // namespace

run::Stage eikonal_stage(const run::Run& run, const Solver& solver) {
  run::Stage stage = {.counter = "shots_solved",
                      .units = "shots' first breaks",
                      .total = run.shots(),
                      .most_queued = static_cast<std::size_t>(solver.scratch_bytes(1))};
  const bool is_3d = run.survey.model.is_3d();
  if (Stations receivers = receivers_to_solve_for(run.survey); !receivers.empty()) {
    (is_3d ? work_from_receivers<3> : work_from_receivers<2>)(run, solver, std::move(receivers), stage);
  } else {
    (is_3d ? work_from_shots<3> : work_from_shots<2>)(run, solver, stage);
  }
  return stage;
}

double likely_solver_steps(const survey::Survey& survey, const result::Shard& shard) {
  // With lanes side by side, a node's sweeps cost about two steps, and a path one for each cell of the
  // model's size.
  constexpr double steps_a_node = 2;
  const auto waves = static_cast<double>(survey::solved_waves(survey).size());
  if (waves == 0) return 0;
  const survey::LatticeSize size = survey::lattice_size(survey.model, survey.trace.spacing.length);
  const auto shots = static_cast<double>(shard.shots_among(survey.shots.size()));
  const auto receivers = static_cast<double>(receivers_to_solve_for(survey).size());
  double paths = survey.output.has_arrivals_by(survey::Method::eikonal) ? survey.receivers_a_shot() : 0;
  if (survey.output.has_tables_by(survey::Method::eikonal) &&
      (survey.output.tables->has("angle") || survey.output.tables->has("azimuth")))
    paths += static_cast<double>(survey.output.tables->nodes.nodes());
  return waves * ((receivers > 0 ? receivers : static_cast<double>(shots_in_use(survey, shard))) *
                      steps_a_node * size.work() +
                  shots * paths * std::max({size.cells.x, size.cells.y, size.cells.z}));
}

}  // namespace raytrace::products
