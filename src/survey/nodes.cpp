#include "survey/nodes.hpp"

#include <algorithm>
#include <cmath>

#include "base/round_numbers.hpp"
#include "model/formations.hpp"

namespace raytrace::survey {
namespace {

/// A formation's part of the lattice along one axis. A count may be past any integer's range.
struct NodeSpan {
  double first, count, spacing;

  NodeSpan(double extent, double wanted, const model::Range& range, double rounding)
      : spacing(extent / std::max(1.0, std::ceil((extent - rounding) / wanted))) {
    first = std::floor((range.low + rounding) / spacing);
    count = std::max(2.0, std::ceil((range.high - rounding) / spacing) - first + 1);
  }

  model::Axis axis() const { return {static_cast<std::int64_t>(count), first * spacing, spacing}; }
};

/// That along y means nothing in 2-D.
Vec<NodeSpan, 3> node_spans(const model::Model& model, int formation, const Vec<double, 3>& spacing) {
  const auto span = [&](double extent, double wanted, const model::Range& range) {
    return NodeSpan(extent, wanted, range, model.rounding());
  };
  return per_axis(span, model.extent<3>(), spacing, model::bounding_box(model, formation));
}

/// The median distance from a point to the nearest other place that has one; huge if there is none.
double neighbour_distance(const Points& points, const std::vector<bool>& used, double rounding) {
  constexpr std::int64_t most_asked = 101;  // enough for a median, at a cost that is linear in the points
  std::vector<Vec<double, 3>> places;
  for (std::int64_t i = 0; i < points.size(); ++i) {
    if (used[i]) places.emplace_back(points.x[i], points.y_of(i), std::isnan(points.z[i]) ? 0 : points.z[i]);
  }
  std::vector<double> distances;
  for (std::int64_t i = 0; i < std::ssize(places); i += 1 + std::ssize(places) / most_asked) {
    double& nearest = distances.emplace_back(huge<double>);
    for (const Vec<double, 3>& other : places) {
      if (const double distance = norm(other - places[i]); distance > rounding)
        nearest = std::min(nearest, distance);
    }
  }
  std::sort(distances.begin(), distances.end());
  return distances[distances.size() / 2];
}

double coarsest_lattice(const Inversion& inversion) {
  constexpr double cells_a_node = 2;
  return up_to_two_digits(inversion.finest_spacing() / cells_a_node);
}

}  // namespace

std::vector<model::NodeGrid> node_grids(const model::Model& model, const std::vector<int>& formations,
                                        const Vec<double, 3>& spacing) {
  std::vector<model::NodeGrid> grids;
  for (const int formation : formations) {
    const auto [x, y, z] = node_spans(model, formation, spacing);
    grids.push_back({formation, x.axis(), z.axis(), model.is_3d() ? y.axis() : model::Axis{}});
  }
  return grids;
}

double count_nodes(const model::Model& model, const std::vector<int>& formations,
                   const Vec<double, 3>& spacing) {
  double count = 0;
  for (const int formation : formations) {
    const auto [x, y, z] = node_spans(model, formation, spacing);
    count += x.count * (model.is_3d() ? y.count : 1) * z.count;
  }
  return count;
}

double default_node_spacing(const Survey& survey, const std::vector<int>& formations) {
  // A step for these takes about a second, and in 3-D, where a trial takes longer too, a few.
  const double most_default_nodes = survey.model.is_3d() ? 30'000 : 10'000;
  constexpr double least_cells_along = 8;
  constexpr double nodes_a_station =
      2;  // with fewer, the ground under one cannot differ from its neighbours'
  const model::Model& model = survey.model;
  std::vector<bool> shots(survey.shots.size()), receivers(survey.receivers.size());
  for (const Pick& pick : survey.picks->rows) shots[pick.shot] = receivers[pick.receiver] = true;
  const double apart = std::min(neighbour_distance(survey.shots, shots, model.rounding()),
                                neighbour_distance(survey.receivers, receivers, model.rounding()));
  double spacing = up_to_two_digits(
      std::min(apart / nodes_a_station,
               std::min({model.width, model.is_3d() ? model.breadth : model.width, model.height}) /
                   least_cells_along));
  constexpr double growth = 1.05;
  while (spacing < model.size() &&
         count_nodes(model, formations, {spacing, spacing, spacing}) > most_default_nodes)
    spacing = up_to_two_digits(growth * spacing);
  return spacing;
}

double lattice_spacing_for_inversion(const Survey& start) {
  // The default lattice errs by about 1e-4 of the longest time, and a tenth of a pick's error is harmless.
  constexpr double error_of_default = 1e-4, harmless_share = 0.1;
  double longest = 0, weights = 0;
  for (const Pick& pick : start.picks->rows) {
    longest = std::max(longest, pick.time);
    weights += 1 / square(pick.error);
  }
  const double error = std::sqrt(static_cast<double>(start.picks->rows.size()) / weights);
  const Spacing& usual = start.trace.spacing;
  double enough = usual.length * harmless_share * error / (error_of_default * longest);
  // In 3-D the default is too dear for every trial. So many cells follow a change that the nodes can make.
  constexpr double ample_cells_a_node = 4;
  if (start.model.is_3d()) enough = std::max(enough, start.inversion->finest_spacing() / ample_cells_a_node);
  enough = std::min(enough, usual.safe);
  return std::min(up_to_two_digits(std::max(usual.length, enough)), coarsest_lattice(*start.inversion));
}

bool is_lattice_of_inversion(const Survey& survey, double spacing) {
  return survey.inversion && survey.is_perturbed && spacing <= coarsest_lattice(*survey.inversion);
}

double likely_jacobian_bytes(const Survey& start) {
  constexpr double bytes_an_entry = 8;
  constexpr double nodes_across_a_path = 4;
  constexpr double depth_per_offset = 0.2;  // of a diving ray
  const Vec<double, 3>& spacing = start.inversion->spacing;
  double cells = 0;
  for (const auto& [shot, receiver] : *start.pairs) {
    const auto apart = [&, from = shot, to = receiver](std::vector<double> Points::*axis) {
      return std::abs((start.receivers.*axis)[to] - (start.receivers.moving ? 0 : (start.shots.*axis)[from]));
    };
    const double x = apart(&Points::x), y = start.model.is_3d() ? apart(&Points::y) : 0;
    cells += nodes_across_a_path + x / spacing.x + y / spacing.y +
             2 * std::min(depth_per_offset * std::hypot(x, y), start.model.height) / spacing.z;
  }
  const double section = start.model.is_3d() ? square(nodes_across_a_path) : nodes_across_a_path;
  return bytes_an_entry * section * cells * static_cast<double>(start.picks->rows.size()) /
         static_cast<double>(start.pairs->size());
}

}  // namespace raytrace::survey
