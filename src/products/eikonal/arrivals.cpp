#include "products/eikonal/arrivals.hpp"

#include <algorithm>
#include <cassert>

#include "products/arrival_rows.hpp"
#include "products/eikonal/paths.hpp"
#include "products/jacobian.hpp"
#include "survey/lattice.hpp"

namespace raytrace::products {
namespace {

bool needs_paths(const survey::Survey& survey) {
  return survey.output.follows_arrivals() || survey.model.attenuates();
}

/// The eikonal equation knows nothing of amplitudes.
template <int D>
Arrival row_of(const model::Model& model, const Pair<D>& pair, double t_star) {
  constexpr double unknown = not_a_number<double>;
  return {.launch = {.stop_time = pair.found.time, .phase = pair.phase},
          .shot = pair.shot.index,
          .receiver = pair.receiver.index,
          .angle = physics::angle_of(pair.found.leaving),
          .azimuth = D == 3 ? physics::azimuth_of(in_space(pair.found.leaving)) : 90,
          .slowness = in_space(pair.found.arriving / model.frame.shrink(pair.receiver.position.z)),
          .spreading = unknown,
          .amplitude = {unknown, unknown},
          .t_star = t_star};
}

template <int D>
void put_pairs(const run::Batch& batch, const Solver& solver, std::span<const Pair<D>> pairs) {
  const survey::Survey& survey = batch.run.survey;
  const bool attenuates = survey.model.attenuates();
  std::vector<Arrival> rows;
  std::vector<LeastTimePath<D>> paths;
  rows.reserve(pairs.size());
  for (const Pair<D>& pair : pairs) {
    if (!pair.found.exists()) continue;
    paths.push_back({pair.found, solver.lattice<D>(survey.phases[pair.phase].wave)});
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
  if (output.arrivals->paths) put_least_time_paths<D>(batch, paths);
  if (output.sensitivity || output.illuminates_by_arrivals()) {
    std::vector<Polyline<D>> lines(paths.size());
    std::transform(paths.begin(), paths.end(), lines.begin(), polyline_of<D>);
    if (output.sensitivity) put_sensitivity(batch, lines);
    if (output.illuminates_by_arrivals()) illuminate(batch, lines);
  }
  if (output.jacobian) put_jacobian<D>(batch, paths);
}

}  // namespace

int place_among(std::span<const survey::Station> stations, const survey::Station& station) {
  const auto found = std::ranges::lower_bound(stations, station.index, {}, &survey::Station::index);
  assert(found != stations.end() && found->index == station.index);
  return static_cast<int>(found - stations.begin());
}

template <int D>
void follow_pairs(kernels::Queue& queue, const survey::Survey& survey, const Solved<D>& solved,
                  std::span<Pair<D>* const> pairs) {
  if (pairs.empty()) return;
  for (const physics::Wave wave : survey::solved_waves(survey)) {
    const search::Solution<D>& solution = solved.solutions[wave];
    std::vector<Pair<D>*> chosen;
    std::vector<search::Goal<D>> goals;
    for (Pair<D>* pair : pairs) {
      if (survey.phases[pair->phase].wave != wave) continue;
      chosen.push_back(pair);
      goals.push_back({solution.lattice().site_of(solved.are_receivers ? pair->shot : pair->receiver),
                       place_among(solved.sources, solved.are_receivers ? pair->receiver : pair->shot)});
    }
    std::vector<search::FirstBreak<D>> found = first_breaks(queue, solution, goals, needs_paths(survey));
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (solved.are_receivers) found[i].reverse();
      chosen[i]->found = std::move(found[i]);
    }
  }
}

template <int D>
double bytes_a_pair(const survey::Survey& survey) {
  constexpr double row = sizeof(Pair<D>) + sizeof(Arrival) + search::bytes_a_first_break<D>;
  if (!needs_paths(survey)) return row;
  return row + search::bytes_a_path<D>(survey.model.size() / survey.trace.spacing.length);
}

template <int D>
void put_eikonal_arrivals(const run::Batch& batch, const Solver& solver, std::int64_t most_pairs,
                          const std::function<void(std::span<Pair<D>>)>& find) {
  const survey::Survey& survey = batch.run.survey;
  std::vector<Pair<D>> pairs;
  const auto flush = [&] {
    find(pairs);
    put_pairs<D>(batch, solver, pairs);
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
  count_pairs(batch);
}

template void follow_pairs(kernels::Queue&, const survey::Survey&, const Solved<2>&,
                           std::span<Pair<2>* const>);
template void follow_pairs(kernels::Queue&, const survey::Survey&, const Solved<3>&,
                           std::span<Pair<3>* const>);
template double bytes_a_pair<2>(const survey::Survey&);
template double bytes_a_pair<3>(const survey::Survey&);
template void put_eikonal_arrivals(const run::Batch&, const Solver&, std::int64_t,
                                   const std::function<void(std::span<Pair<2>>)>&);
template void put_eikonal_arrivals(const run::Batch&, const Solver&, std::int64_t,
                                   const std::function<void(std::span<Pair<3>>)>&);

}  // namespace raytrace::products
