#include "search/eikonal/first_break.hpp"

#include <algorithm>
#include <utility>

#include "kernels/passes.hpp"
#include "search/eikonal/take_off.hpp"

namespace raytrace::search {
namespace {

FirstBreak ends_of(const Solution& solution, const Goal& goal, const kernels::Trail<2>& trail) {
  if (!(trail.time >= 0)) return {};
  const Lattice& lattice = solution.lattice();
  const Site& source = solution.source(goal.source);
  const Site& target = goal.site;
  if (norm(target.position - source.position) <= Strata::grain) {
    const Vec<double, 2> down = {0, lattice.slowness(source.formation, source.position)};
    return {0, down, down};
  }
  const int last = lattice.formation_of(target.position, trail.last_formation);
  const Vec<double, 2> backward = -lattice.slowness(last, target.position) * trail.heading;
  return {.time = trail.time * lattice.seconds(),
          .leaving = take_off(lattice, source, trail),
          .arriving = Vec<double, 2>(0, 0) - leaving(lattice, target, last, backward),
          .is_lost = trail.is_lost};
}

std::vector<kernels::Waypoint<2>> path_of(const Lattice& lattice,
                                          std::span<const kernels::Waypoint<2>> backward) {
  std::vector<kernels::Waypoint<2>> path;
  path.reserve(backward.size());
  for (auto point = backward.rbegin(); point != backward.rend(); ++point) {
    path.push_back({lattice.to_model(point->position), point->time * lattice.seconds(),
                    lattice.formation_of(point->position, point->formation)});
  }
  return path;
}

}  // namespace

void FirstBreak::reverse() {
  if (time == 0) return;
  arriving = Vec<double, 2>(0, 0) - std::exchange(leaving, Vec<double, 2>(0, 0) - arriving);
  std::reverse(path.begin(), path.end());
  for (std::size_t i = path.size(); i-- > 0;) {
    path[i].time = time - path[i].time;
    if (i > 0) path[i].formation = path[i - 1].formation;
  }
}

std::vector<FirstBreak> first_breaks(kernels::Queue& queue, const Solution& solution,
                                     const std::vector<Goal>& goals, bool with_paths) {
  const int count = static_cast<int>(goals.size());
  std::vector<kernels::Target<2>> targets(count);
  for (int i = 0; i < count; ++i) targets[i] = {goals[i].site.position, goals[i].source};
  const run::Buffer placed(queue, targets);
  const auto found = run::zeros<kernels::Trail<2>>(queue, count);
  kernels::Backtrack<Front> pass = solution.backtrack();
  pass.targets = placed.data();
  pass.trails = found.data();
  queue.run({pass}, count);

  std::vector<FirstBreak> breaks;
  std::vector<int> counts;
  for (const kernels::Trail<2>& trail : found.read()) {
    breaks.push_back(ends_of(solution, goals[breaks.size()], trail));
    counts.push_back(trail.waypoints);
  }
  if (!with_paths) return breaks;

  const std::vector<std::int64_t> starts = run::starts_of(counts);
  const run::Buffer placed_starts(queue, starts);
  const auto written = run::zeros<kernels::Waypoint<2>>(queue, starts.back());
  pass.starts = placed_starts.data();
  pass.waypoints = written.data();
  queue.run({pass}, count);
  const std::vector<kernels::Waypoint<2>> waypoints = written.read();
  for (int i = 0; i < count; ++i) {
    const int kept = breaks[i].time == 0 ? 1 : counts[i];
    breaks[i].path = path_of(solution.lattice(), std::span(waypoints).subspan(starts[i + 1] - kept, kept));
  }
  return breaks;
}

double time_along(const std::vector<kernels::Waypoint<2>>& path, const WaveSpeed& speed) {
  double time = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec<double, 2> start = path[i - 1].position, leg = path[i].position - start;
    const auto slowness = [&](double share) {
      return speed.slowness(path[i].formation, start + share * leg);
    };
    time += norm(leg) * (slowness(0) + 4 * slowness(0.5) + slowness(1)) / 6;  // Simpson's rule
  }
  return time;
}

}  // namespace raytrace::search
