#include "invert/unknown_limits.hpp"

#include <algorithm>
#include <cmath>

#include "invert/node_sites.hpp"

namespace raytrace::invert {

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
  });
}

Vector UnknownLimits::free_to_move(const Vector& unknowns, const Vector& pull) const {
  const auto held = (unknowns.array() <= least_.array() && pull.array() < 0) ||
                    (unknowns.array() >= greatest_.array() && pull.array() > 0);
  return 1 - held.cast<double>();
}

}  // namespace raytrace::invert
