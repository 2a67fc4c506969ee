#include "search/eikonal/first_break.hpp"

#include <algorithm>
#include <utility>

#include "kernels/passes.hpp"
#include "search/eikonal/take_off.hpp"

namespace raytrace::search {
namespace {

template <int D>
FirstBreak<D> ends_of(const Solution<D>& solution, const Goal<D>& goal, const kernels::Trail<D>& trail) {
  if (!(trail.time >= 0)) return {};
  const Lattice<D>& lattice = solution.lattice();
  const Site<D>& source = solution.source(goal.source);
  const Site<D>& target = goal.site;
  if (norm(target.position - source.position) <= grain) {
    const Vec<double, D> down =
        lattice.slowness_toward(source.formation, source.position, at_depth(Vec<double, D>{}, 1.0));
    return {0, down, down};
  }
  const int last = lattice.formation_of(target.position, trail.last_formation);
  const Vec<double, D> backward = lattice.slowness_toward(last, target.position, -1.0 * trail.heading);
  return {.time = trail.time * lattice.seconds(),
          .leaving = take_off(lattice, source, trail),
          .arriving = Vec<double, D>{} - leaving(lattice, target, last, backward),
          .is_lost = trail.is_lost};
}

template <int D>
std::vector<kernels::Waypoint<D>> path_of(const Lattice<D>& lattice,
                                          std::span<const kernels::Waypoint<D>> backward) {
  std::vector<kernels::Waypoint<D>> path;
  path.reserve(backward.size());
  for (auto point = backward.rbegin(); point != backward.rend(); ++point) {
    path.push_back({lattice.to_model(point->position), point->time * lattice.seconds(),
                    lattice.formation_of(point->position, point->formation)});
  }
  return path;
}

}  // namespace

template <int D>
void FirstBreak<D>::reverse() {
  if (time == 0) return;
  arriving = Vec<double, D>{} - std::exchange(leaving, Vec<double, D>{} - arriving);
  std::reverse(path.begin(), path.end());
  for (std::size_t i = path.size(); i-- > 0;) {
    path[i].time = time - path[i].time;
    if (i > 0) path[i].formation = path[i - 1].formation;
  }
}

template <int D>
std::vector<FirstBreak<D>> first_breaks(kernels::Queue& queue, const Solution<D>& solution,
                                        const std::vector<Goal<D>>& goals, bool with_paths) {
  const int count = static_cast<int>(goals.size());
  std::vector<kernels::Target<D>> targets(count);
  for (int i = 0; i < count; ++i) targets[i] = {goals[i].site.position, goals[i].source};
  const run::Buffer placed(queue, targets);
  const auto found = run::zeros<kernels::Trail<D>>(queue, count);
  solution.backtrack(queue, count, placed.data(), found.data());

  std::vector<FirstBreak<D>> breaks;
  std::vector<int> counts;
  for (const kernels::Trail<D>& trail : found.read()) {
    breaks.push_back(ends_of(solution, goals[breaks.size()], trail));
    counts.push_back(trail.waypoints);
  }
  if (!with_paths) return breaks;

  const std::vector<std::int64_t> starts = run::starts_of(counts);
  const run::Buffer placed_starts(queue, starts);
  const auto written = run::zeros<kernels::Waypoint<D>>(queue, starts.back());
  solution.backtrack(queue, count, placed.data(), found.data(), placed_starts.data(), written.data());
  const std::vector<kernels::Waypoint<D>> waypoints = written.read();
  for (int i = 0; i < count; ++i) {
    const int kept = breaks[i].time == 0 ? 1 : counts[i];
    breaks[i].path = path_of(solution.lattice(), std::span(waypoints).subspan(starts[i + 1] - kept, kept));
  }
  return breaks;
}

template <int D>
double time_along(const std::vector<kernels::Waypoint<D>>& path, const WaveSpeed<D>& speed) {
  double time = 0;
  for (std::size_t i = 1; i < path.size(); ++i)
    time += time_along_leg(speed, path[i].formation, path[i - 1].position, path[i].position);
  return time;
}

template struct FirstBreak<2>;
template struct FirstBreak<3>;
template std::vector<FirstBreak<2>> first_breaks(kernels::Queue&, const Solution<2>&,
                                                 const std::vector<Goal<2>>&, bool);
template std::vector<FirstBreak<3>> first_breaks(kernels::Queue&, const Solution<3>&,
                                                 const std::vector<Goal<3>>&, bool);
template double time_along(const std::vector<kernels::Waypoint<2>>&, const WaveSpeed<2>&);
template double time_along(const std::vector<kernels::Waypoint<3>>&, const WaveSpeed<3>&);

}  // namespace raytrace::search
