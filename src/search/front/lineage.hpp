#pragma once

#include <memory>
#include <vector>

#include "search/front/aimer.hpp"

namespace raytrace::search {

/// Where a tube took over from another, and so on back to the shot. A ray can be led along these.
struct Lineage {
  std::shared_ptr<const Lineage> before;
  kernels::TubeSection section;  ///< of the tube before
  int replaced;                  ///< the tube's ray that is new
  Vec<float, 3> weights;         ///< of that one's rays, where it started
};

struct FrontWaypoint {
  Vec<double, 3> position;
  double time;
  std::uint32_t history;
};

using Waypoints = std::vector<FrontWaypoint>;  ///< the latest first

/// The places that a ray passes in the tubes that its own took over from. `shares` are of that tube's rays.
Waypoints waypoints_of(const Lineage* lineage, Vec<float, 3> shares);

/// Where rays part fast, a front's take-off directions are too far from the true ones for Newton's method. So
/// a ray is aimed at one waypoint after another, each of which fixes some more of its digits.
void lead_along(Aimer& aimer, std::vector<Waypoints> ways, double ray_spacing,
                std::vector<kernels::Target3d>& targets);

}  // namespace raytrace::search
