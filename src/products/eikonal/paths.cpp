#include "products/eikonal/paths.hpp"

#include <algorithm>
#include <cmath>

#include "model/formations.hpp"
#include "products/states.hpp"

namespace raytrace::products {
namespace {

using Waypoints = std::vector<kernels::Waypoint<2>>;

/// Whether a path starts, ends, meets an interface or is diffracted at one of its points.
bool is_corner(const Waypoints& path, std::size_t i) {
  constexpr double straight_enough = 0.985;  // the cosine of 10 degrees, more than a ray turns in a cell
  if (i == 0 || i + 1 == path.size() || path[i].formation != path[i + 1].formation) return true;
  const Vec<double, 2> before = path[i].position - path[i - 1].position;
  const Vec<double, 2> after = path[i + 1].position - path[i].position;
  return dot(before, after) < straight_enough * norm(before) * norm(after);
}

/// A point at each multiple of an interval of time, and the corners.
Waypoints sampled_evenly(const Waypoints& path, double interval) {
  Waypoints samples = {path.front()};
  double next = 1;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const auto &from = path[i - 1], &to = path[i];
    for (; next * interval < to.time; ++next) {
      if (next * interval <= samples.back().time) continue;
      const double share = (next * interval - from.time) / (to.time - from.time);
      samples.push_back(
          {from.position + share * (to.position - from.position), next * interval, to.formation});
    }
    if (is_corner(path, i)) samples.push_back(to);
  }
  return samples;
}

/// The points on interfaces, and as few others as keep the polyline within a tolerance (Douglas and Peucker,
/// 1973).
Waypoints thinned(const Waypoints& path, double tolerance) {
  Waypoints kept = {path.front()};
  std::vector<std::size_t> ends;  // of the stretches still to do, the nearest last
  for (std::size_t i = path.size() - 1; i > 0; --i) {
    if (i + 1 == path.size() || path[i].formation != path[i + 1].formation) ends.push_back(i);
  }
  for (std::size_t start = 0; !ends.empty();) {
    const Vec<double, 2> chord = path[ends.back()].position - path[start].position;
    std::size_t farthest = start;
    double most = tolerance * norm(chord);
    for (std::size_t i = start + 1; i < ends.back(); ++i) {
      const double stray = std::abs(cross(path[i].position - path[start].position, chord));
      if (stray > most) farthest = i;
      most = std::max(stray, most);
    }
    if (farthest != start) {
      ends.push_back(farthest);
      continue;
    }
    start = ends.back();
    ends.pop_back();
    kept.push_back(path[start]);
  }
  return kept;
}

/// Along the leg of the solver's own path that goes on from a sample.
Vec<double, 2> slowness_at(const LeastTimePath& whole, double time, const Vec<double, 2>& position) {
  const Waypoints& path = whole.found.path;
  if (time <= 0) return whole.found.leaving;
  const auto end =
      std::partition_point(path.begin(), path.end(), [&](const auto& point) { return point.time <= time; });
  if (end == path.end()) return whole.found.arriving;
  return whole.lattice.speed().slowness(end->formation, position) *
         normalised(end->position - (end - 1)->position);
}

}  // namespace

double t_star_along(const LeastTimePath& path) {
  const Waypoints& points = path.found.path;
  double t_star = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec<double, 2> middle = (points[i - 1].position + points[i].position) / 2;
    const model::Field& quality =
        model::block_in(path.lattice.speed().model(), points[i].formation, middle).quality;
    if (quality.view.data != nullptr)
      t_star += (points[i].time - points[i - 1].time) / physics::sample(quality.view, middle).value;
  }
  return t_star;
}

Polyline<2> polyline_of(const LeastTimePath& path) {
  const model::Model& model = path.lattice.speed().model();
  const double margin = 2 * model.rounding();  // past what a mesh takes for its edge
  const double farthest = 2 * search::Strata::most_stray * path.lattice.length();
  Polyline<2> line;
  const auto add = [&](int formation, const Vec<double, 2>& point) {
    const model::Range depths = model::depths_of(model, formation, point.x);
    const double inside = depths.length() > 2 * margin
                              ? std::clamp(point.z, depths.low + margin, depths.high - margin)
                              : depths.middle();
    line.emplace_back(point.x, std::clamp(inside, point.z - farthest, point.z + farthest));
  };
  const Waypoints& points = path.found.path;
  for (std::size_t i = 0; i < points.size(); ++i) {
    add(points[i].formation, points[i].position);
    if (i + 1 < points.size() && points[i + 1].formation != points[i].formation)
      add(points[i + 1].formation, points[i].position);
  }
  return line;
}

void put_least_time_paths(const run::Batch& batch, std::span<const LeastTimePath> paths) {
  const survey::Paths& wanted = batch.run.survey.output.arrival_paths;
  const bool with_slowness =
      batch.out.find("arrival_paths/px") != nullptr || batch.out.find("arrival_paths/pz") != nullptr;
  std::vector<int> counts;
  std::vector<double> t, x, z, px, pz;
  for (const LeastTimePath& path : paths) {
    const Waypoints& own = path.found.path;
    const Waypoints samples = wanted.tolerance > 0  ? thinned(own, wanted.tolerance)
                              : wanted.interval > 0 ? sampled_evenly(own, wanted.interval)
                                                    : own;
    counts.push_back(static_cast<int>(samples.size()));
    for (const kernels::Waypoint<2>& sample : samples) {
      t.push_back(sample.time);
      x.push_back(sample.position.x);
      z.push_back(sample.position.z);
      if (!with_slowness) continue;
      const Vec<double, 2> slowness = slowness_at(path, sample.time, sample.position);
      px.push_back(slowness.x);
      pz.push_back(slowness.z);
    }
  }
  const std::vector<std::int64_t> starts = run::starts_of(counts);
  batch.out.put_each("arrivals/path_start", std::ssize(counts), [&](std::int64_t i) { return starts[i]; });
  batch.out.put("arrivals/path_count", counts);
  put_states<double, 2>(batch, "arrival_paths", {t.data(), {x.data(), z.data()}, {px.data(), pz.data()}},
                        starts.back(), [](const double* column, std::int64_t first, std::span<double> out) {
                          std::copy_n(column + first, out.size(), out.begin());
                        });
}

}  // namespace raytrace::products
