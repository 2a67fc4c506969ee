#include "products/eikonal/arrivals.hpp"

#include <algorithm>

#include "products/arrivals.hpp"
#include "products/eikonal/paths.hpp"
#include "products/jacobian.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

bool needs_paths(const survey::Survey& survey) {
  return survey.output.follows_arrivals() || survey.model.attenuates();
}

/// The eikonal equation knows nothing of amplitudes.
Arrival row_of(const model::Model& model, const Pair& pair, double t_star) {
  constexpr double unknown = not_a_number<double>;
  return {.launch = {.stop_time = pair.found.time, .phase = pair.phase},
          .shot = pair.shot.index,
          .receiver = pair.receiver.index,
          .angle = physics::angle_of(pair.found.leaving),
          .slowness = in_space(pair.found.arriving / model.frame.shrink(pair.receiver.position.z)),
          .spreading = unknown,
          .amplitude = {unknown, unknown},
          .t_star = t_star};
}

/// Returns the pairs of shot and receiver that some phase joins.
std::int64_t put_pairs(const run::Batch& batch, const Solver& solver, std::span<const Pair> pairs) {
  const survey::Survey& survey = batch.run.survey;
  const bool attenuates = survey.model.attenuates();
  std::vector<Arrival> rows;
  std::vector<LeastTimePath> paths;
  for (const Pair& pair : pairs) {
    if (!pair.found.exists()) continue;
    paths.push_back({pair.found, solver.lattice(survey.phases[pair.phase].wave)});
    rows.push_back(row_of(survey.model, pair, attenuates ? t_star_along(paths.back()) : 0));
    if (pair.found.is_lost) batch.add_to("lost_paths", 1);
  }
  const survey::Output& output = survey.output;
  if (output.arrivals->picked) {
    const std::vector<bool> picked = are_picked(survey, rows);
    rows = chosen_of(rows, picked);
    paths = chosen_of(paths, picked);
  }
  put_arrival_rows(batch, rows);
  if (output.arrivals->paths) put_least_time_paths(batch, paths);
  if (output.sensitivity || output.illuminates_by_arrivals()) {
    std::vector<Polyline<2>> lines(paths.size());
    std::transform(paths.begin(), paths.end(), lines.begin(), polyline_of);
    if (output.sensitivity) put_sensitivity(batch, lines);
    if (output.illuminates_by_arrivals()) illuminate(batch, lines);
  }
  if (output.jacobian) put_jacobian(batch, paths);
  return pairs_reached(rows);
}

}  // namespace

void follow_pairs(kernels::Queue& queue, const survey::Survey& survey, const Solved& solved,
                  std::span<Pair> pairs) {
  const auto by_number = [](const survey::Station& a, const survey::Station& b) { return a.index < b.index; };
  for (const physics::Wave wave : survey::solved_waves(survey)) {
    const search::Solution& solution = solved.solutions[wave];
    std::vector<Pair*> chosen;
    std::vector<search::Goal> goals;
    for (Pair& pair : pairs) {
      const auto [source, past] =
          std::equal_range(solved.sources.begin(), solved.sources.end(),
                           solved.are_receivers ? pair.receiver : pair.shot, by_number);
      if (source == past || survey.phases[pair.phase].wave != wave) continue;
      chosen.push_back(&pair);
      goals.push_back({solution.lattice().site_of(solved.are_receivers ? pair.shot : pair.receiver),
                       static_cast<int>(source - solved.sources.begin())});
    }
    std::vector<search::FirstBreak> found = first_breaks(queue, solution, goals, needs_paths(survey));
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (solved.are_receivers) found[i].reverse();
      chosen[i]->found = std::move(found[i]);
    }
  }
}

double bytes_a_pair(const survey::Survey& survey) {
  constexpr double row = sizeof(Pair) + sizeof(Arrival) + search::bytes_a_first_break;
  if (!needs_paths(survey)) return row;
  // A path has about a point for each cell of the model's size, which is held as it comes and as it goes.
  const double points = survey.model.size() / survey.trace.spacing.length;
  return row + 2 * sizeof(kernels::Waypoint<2>) * points;
}

void put_eikonal_arrivals(const run::Batch& batch, const Solver& solver, std::int64_t most_pairs,
                          const std::function<void(std::span<Pair>)>& find) {
  const survey::Survey& survey = batch.run.survey;
  std::vector<Pair> pairs;
  std::int64_t reached = 0;
  const auto flush = [&] {
    find(pairs);
    reached += put_pairs(batch, solver, pairs);
    pairs.clear();
  };
  for (const survey::Station& shot : batch.stations(0, batch.count)) {
    for (const survey::Station& receiver : survey.receivers_of(shot.index)) {
      if (std::ssize(pairs) >= most_pairs) flush();
      for (int phase = 0; phase < std::ssize(survey.phases); ++phase)
        pairs.push_back({shot, receiver, phase});
    }
  }
  flush();
  count_pairs(batch, reached);
}

}  // namespace raytrace::products
