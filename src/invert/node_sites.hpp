#pragma once

#include <algorithm>

#include "model/rock.hpp"
#include "survey/survey.hpp"

namespace raytrace::invert {

/// Where an unknown's node lies, and the rock of its formation there or nearest above or below.
struct NodeSite {
  int formation;
  Vec<double, 3> position;  ///< y is 0 in 2-D
  bool is_inside;           ///< the formation
  double vp, vs;
  std::optional<model::RockShape> shape;  ///< in an anisotropic formation
};

template <int D>
NodeSite node_site(const model::Model& model, int formation, const Vec<double, D>& position) {
  const model::Range depths = model::depths_at(model, formation, position);
  Vec<double, D> nearest = position;
  nearest.z = std::clamp(position.z, depths.low, depths.high);
  const auto speed = [&](physics::Wave wave) {
    return model::velocity_in(model, wave, formation, nearest).value;
  };
  // Where a formation is pinched out, its fields may hold anything.
  const double vp = std::max(speed(physics::Wave::p), model.p_scales.slowest);
  const bool is_inside =
      depths.length() > model.rounding() && std::abs(position.z - nearest.z) <= model.rounding();
  const auto& rock = model::rock_in(model, formation, nearest);
  return {formation,
          in_space(position),
          is_inside,
          vp,
          speed(physics::Wave::s),
          rock.anisotropy == nullptr ? std::nullopt : std::optional(model::shape_at(rock, nearest))};
}

/// Calls visit(number, site) for each unknown in turn.
template <class Visit>
void for_each_node(const survey::Survey& survey, Visit visit) {
  const model::Model& model = survey.model;
  std::int64_t node = 0;
  for (const model::NodeGrid& grid : survey.inversion->grids) {
    for (std::int64_t i = 0; i < grid.size(); ++i) {
      const std::int64_t column = i / grid.z.count;
      const Vec<double, 3> position(grid.x.at(column / grid.across()), grid.y.at(column % grid.across()),
                                    grid.z.at(i % grid.z.count));
      visit(node++, model.is_3d() ? node_site(model, grid.formation, position)
                                  : node_site(model, grid.formation, from_space<2>(position)));
    }
  }
}

}  // namespace raytrace::invert
