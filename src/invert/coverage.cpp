#include "invert/coverage.hpp"

#include <cmath>

#include "invert/node_sites.hpp"

namespace raytrace::invert {

Coverage coverage_of(const survey::Survey& start, const Vector& unknowns, const UnknownLimits& limits,
                     const Linearisation& linearisation) {
  // A ray that passes one spacing from a node weighs on it with a sixth of a cell's time.
  constexpr double least_cells_crossed = 1.0 / 6;
  const Vector spent = linearisation.time_spent();
  Coverage coverage;
  double nodes = 0, missed = 0, held = 0;
  for_each_node(start, [&](std::int64_t node, const NodeSite& site) {
    if (!site.is_inside) return;
    ++nodes;
    if (spent[node] * site.vp * std::exp(unknowns[node]) <
        least_cells_crossed * start.inversion->finest_spacing()) {
      ++missed;
      return;
    }
    if (limits.holds(node, unknowns[node])) ++held;
    coverage.x.take(site.position.x);
    coverage.y.take(site.position.y);
    coverage.z.take(site.position.z);
  });
  coverage.unconstrained = missed / std::max(nodes, 1.0);
  coverage.at_limit = held / std::max(nodes - missed, 1.0);
  return coverage;
}

}  // namespace raytrace::invert
