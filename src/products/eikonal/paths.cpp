#include "products/eikonal/paths.hpp"

#include <algorithm>
#include <cmath>

#include "model/formations.hpp"
#include "products/states.hpp"

namespace raytrace::products {
namespace {

template <int D>
using Waypoints = std::vector<kernels::Waypoint<D>>;

double area_between(const Vec<double, 2>& a, const Vec<double, 2>& b) { return std::abs(cross(a, b)); }
double area_between(const Vec<double, 3>& a, const Vec<double, 3>& b) { return norm(cross(a, b)); }

/// Infinite where there is no attenuation.
double quality_in(const model::Model& model, int formation, const Vec<double, 2>& point) {
  const model::Field& quality = model::block_in(model, formation, point).quality;
  return quality.view.data == nullptr ? INFINITY : physics::sample(quality.view, point).value;
}

double quality_in(const model::Model& model, int formation, const Vec<double, 3>& point) {
  const model::Volume& quality = model.layers3d[formation].quality;
  return quality.grid == nullptr ? INFINITY : quality.at(point);
}

/// Whether a path starts, ends, meets an interface or is diffracted at one of its points.
template <int D>
bool is_corner(const Waypoints<D>& path, std::size_t i) {
  constexpr double straight_enough = 0.985;  // the cosine of 10 degrees, more than a ray turns in a cell
  if (i == 0 || i + 1 == path.size() || path[i].formation != path[i + 1].formation) return true;
  const Vec<double, D> before = path[i].position - path[i - 1].position;
  const Vec<double, D> after = path[i + 1].position - path[i].position;
  return dot(before, after) < straight_enough * norm(before) * norm(after);
}

/// A point at each multiple of an interval of time, and the corners.
template <int D>
Waypoints<D> sampled_evenly(const Waypoints<D>& path, double interval) {
  Waypoints<D> samples = {path.front()};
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
template <int D>
Waypoints<D> thinned(const Waypoints<D>& path, double tolerance) {
  Waypoints<D> kept = {path.front()};
  std::vector<std::size_t> ends;  // of the stretches still to do, the nearest last
  for (std::size_t i = path.size() - 1; i > 0; --i) {
    if (i + 1 == path.size() || path[i].formation != path[i + 1].formation) ends.push_back(i);
  }
  for (std::size_t start = 0; !ends.empty();) {
    const Vec<double, D> chord = path[ends.back()].position - path[start].position;
    std::size_t farthest = start;
    double most = tolerance * norm(chord);
    for (std::size_t i = start + 1; i < ends.back(); ++i) {
      const double stray = area_between(path[i].position - path[start].position, chord);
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
template <int D>
Vec<double, D> slowness_at(const LeastTimePath<D>& whole, double time, const Vec<double, D>& position) {
  const Waypoints<D>& path = whole.found.path;
  if (time <= 0) return whole.found.leaving;
  const auto end =
      std::partition_point(path.begin(), path.end(), [&](const auto& point) { return point.time <= time; });
  if (end == path.end()) return whole.found.arriving;
  return whole.lattice.speed().slowness_toward(end->formation, position,
                                               normalised(end->position - (end - 1)->position));
}

}  // namespace

template <int D>
double t_star_along(const LeastTimePath<D>& path) {
  const Waypoints<D>& points = path.found.path;
  double t_star = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec<double, D> middle = (points[i - 1].position + points[i].position) / 2;
    t_star += (points[i].time - points[i - 1].time) /
              quality_in(path.lattice.speed().model(), points[i].formation, middle);
  }
  return t_star;
}

template <int D>
Polyline<D> polyline_of(const LeastTimePath<D>& path) {
  const model::Model& model = path.lattice.speed().model();
  const double margin = 2 * model.rounding();  // past what a mesh takes for its edge
  const double farthest = 2 * search::Strata<D>::Tops::most_stray * path.lattice.length();
  Polyline<D> line;
  const auto add = [&](int formation, const Vec<double, D>& point) {
    const model::Range depths = model::depths_at(model, formation, point);
    const double inside = depths.length() > 2 * margin
                              ? std::clamp(point.z, depths.low + margin, depths.high - margin)
                              : depths.middle();
    line.push_back(search::at_depth(point, std::clamp(inside, point.z - farthest, point.z + farthest)));
  };
  const Waypoints<D>& points = path.found.path;
  for (std::size_t i = 0; i < points.size(); ++i) {
    add(points[i].formation, points[i].position);
    if (i + 1 < points.size() && points[i + 1].formation != points[i].formation)
      add(points[i + 1].formation, points[i].position);
  }
  return line;
}

template <int D>
void put_least_time_paths(const run::Batch& batch, std::span<const LeastTimePath<D>> paths) {
  const survey::Paths& wanted = batch.run.survey.output.arrival_paths;
  const bool with_slowness = batch.out.find("arrival_paths/px") != nullptr ||
                             batch.out.find("arrival_paths/py") != nullptr ||
                             batch.out.find("arrival_paths/pz") != nullptr;
  std::vector<int> counts;
  std::vector<double> t;
  Vec<std::vector<double>, D> positions, slownesses;
  for (const LeastTimePath<D>& path : paths) {
    const Waypoints<D>& own = path.found.path;
    const Waypoints<D> samples = wanted.tolerance > 0  ? thinned(own, wanted.tolerance)
                                 : wanted.interval > 0 ? sampled_evenly(own, wanted.interval)
                                                       : own;
    counts.push_back(static_cast<int>(samples.size()));
    for (const kernels::Waypoint<D>& sample : samples) {
      t.push_back(sample.time);
      for (int axis = 0; axis < D; ++axis) positions[axis].push_back(sample.position[axis]);
      if (!with_slowness) continue;
      const Vec<double, D> slowness = slowness_at(path, sample.time, sample.position);
      for (int axis = 0; axis < D; ++axis) slownesses[axis].push_back(slowness[axis]);
    }
  }
  const std::vector<std::int64_t> starts = run::starts_of(counts);
  batch.out.put_each("arrivals/path_start", std::ssize(counts), [&](std::int64_t i) { return starts[i]; });
  batch.out.put("arrivals/path_count", counts);
  kernels::PathPoint<double*, D> columns = {t.data()};
  for (int axis = 0; axis < D; ++axis) {
    columns.position[axis] = positions[axis].data();
    columns.slowness[axis] = slownesses[axis].data();
  }
  put_states<double, D>(batch, "arrival_paths", columns, starts.back(),
                        [](const double* column, std::int64_t first, std::span<double> out) {
                          std::copy_n(column + first, out.size(), out.begin());
                        });
}

template double t_star_along(const LeastTimePath<2>&);
template double t_star_along(const LeastTimePath<3>&);
template Polyline<2> polyline_of(const LeastTimePath<2>&);
template Polyline<3> polyline_of(const LeastTimePath<3>&);
template void put_least_time_paths(const run::Batch&, std::span<const LeastTimePath<2>>);
template void put_least_time_paths(const run::Batch&, std::span<const LeastTimePath<3>>);

}  // namespace raytrace::products
