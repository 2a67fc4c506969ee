#pragma once

#include <algorithm>

#include "model/formations.hpp"
#include "survey/survey.hpp"

namespace raytrace::invert {

/// Where an unknown's node lies, and the rock of its formation there or nearest above or below.
struct NodeSite {
  int formation;
  Vec<double, 2> position;
  bool is_inside;  ///< the formation
  double vp, vs;
};

/// Calls visit(number, site) for each unknown in turn.
template <class Visit>
void for_each_node(const survey::Survey& survey, Visit visit) {
  const model::Model& model = survey.model;
  std::int64_t node = 0;
  for (const model::NodeGrid& grid : survey.inversion->grids) {
    for (std::int64_t ix = 0; ix < grid.x.count; ++ix) {
      const model::Range depths = model::depths_of(model, grid.formation, grid.x.at(ix));
      for (std::int64_t iz = 0; iz < grid.z.count; ++iz) {
        const Vec<double, 2> position(grid.x.at(ix), grid.z.at(iz));
        const Vec<double, 2> nearest(position.x, std::clamp(position.z, depths.low, depths.high));
        const auto speed = [&](physics::Wave wave) {
          return model::velocity_in(model, wave, grid.formation, nearest).value;
        };
        // Where a formation is pinched out, its fields may hold anything.
        const double vp = std::max(speed(physics::Wave::p), model.p_scales.slowest);
        const bool is_inside =
            depths.length() > model.rounding() && std::abs(position.z - nearest.z) <= model.rounding();
        visit(node++, NodeSite{grid.formation, position, is_inside, vp, speed(physics::Wave::s)});
      }
    }
  }
}

}  // namespace raytrace::invert
