#include "invert/unknown_limits.hpp"

#include <algorithm>
#include <cmath>

#include "invert/node_sites.hpp"
#include "model/stability.hpp"

namespace raytrace::invert {
namespace {

/// How far ln vp can go toward a limit, with vs as it is, while the rock stays stable with a step to spare.
double stable_change(model::RockShape shape, double limit) {
  constexpr double margin = 0.05;  // in ln vp
  const double step = std::copysign(margin, limit), shear = shape.shear;
  double change = 0;
  for (; std::abs(change) < std::abs(limit); change += step) {
    shape.shear = shear * std::exp(-2 * (change + 2 * step));
    if (model::instability_of(shape)) return change;
  }
  return limit;
}

}  // namespace

UnknownLimits::UnknownLimits(const survey::Survey& start)
    : least_(start.inversion->unknowns()), greatest_(least_.size()) {
  constexpr double least_vp_per_vs = 1.1547;  // sqrt(4/3), where the bulk modulus is 0
  constexpr double most_change = 4.6;         // a hundredfold, more than from soil to mantle
  const model::Range bounds = start.inversion->bounds.value_or(model::Range{0, huge<double>});
  for_each_node(start, [&](std::int64_t node, const NodeSite& site) {
    double least = std::log(bounds.low / site.vp);
    if (!start.defaults[site.formation].vs && site.vs > 0)
      least = std::max(least, std::min(0.0, std::log(least_vp_per_vs * site.vs / site.vp)));
    least_[node] = std::clamp(least, -most_change, most_change);
    greatest_[node] = std::clamp(std::log(bounds.high / site.vp), least_[node], most_change);
    if (!site.shape || start.defaults[site.formation].vs) return;
    if (least_[node] < 0) least_[node] = std::min(stable_change(*site.shape, least_[node]), greatest_[node]);
    if (greatest_[node] > 0)
      greatest_[node] = std::max(stable_change(*site.shape, greatest_[node]), least_[node]);
  });
}

Vector UnknownLimits::free_to_move(const Vector& unknowns, const Vector& pull) const {
  const auto held = (unknowns.array() <= least_.array() && pull.array() < 0) ||
                    (unknowns.array() >= greatest_.array() && pull.array() > 0);
  return 1 - held.cast<double>();
}

}  // namespace raytrace::invert
