#include "search/eikonal/take_off.hpp"

#include <cmath>
#include <optional>

#include "model/formations.hpp"

namespace raytrace::search {
namespace {

/// A path may cross an interface this many cells from where the ray does.
constexpr double crossing_error = 2;
/// A direct wave's time may be early by this share of a cell's.
constexpr double direct_error = 0.05;

/// From straight down.
double radians_of(const Vec<double, 2>& direction) { return std::atan2(direction.x, direction.z); }
double less_than_a_turn(double radians) { return std::remainder(radians, 2 * pi); }

/// The ray is an arc that bends toward slow rock, and its chord is turned by half as much as it is. That is
/// exact in a constant gradient; if the gradient changes evenly, what counts is that at a third of the way.
double angle_of_arc(const WaveSpeed& speed, int formation, const Vec<double, 2>& start,
                    const Vec<double, 2>& end) {
  const Vec<double, 2> chord = end - start;
  const Vec<double, 2> gradient = speed.velocity(formation, start + chord / 3.0).gradient;
  const double middle = speed.velocity(formation, start + chord / 2.0).value;
  return radians_of(chord) + std::atan(cross(gradient, chord) / (2 * middle));
}

/// Snell's law: the slowness with which a ray must leave `formation` at a point of its top or base, to go on
/// in the formation `next` with the slowness `onward`. None past the critical angle.
std::optional<Vec<double, 2>> incident(const Lattice& lattice, int formation, const Vec<double, 2>& point,
                                       int next, const Vec<double, 2>& onward) {
  const bool goes_down = next > formation;
  const model::Top& top = model::top_of(lattice.speed().model(), goes_down ? formation + 1 : formation);
  const auto along =
      normalised(Vec<double, 2>(1, physics::depth_at(top.view(), lattice.to_model(point).x).slope));
  const double tangential = dot(onward, along);
  const double normal_squared = square(lattice.slowness(formation, point)) - square(tangential);
  if (!(normal_squared > 0)) return std::nullopt;
  const double normal = std::copysign(std::sqrt(normal_squared), goes_down ? 1 : -1);
  return tangential * along + normal * Vec<double, 2>(-along.z, along.x);
}

/// By the path's first leg, which is in this formation.
double angle_toward_interface(const Lattice& lattice, const Vec<double, 2>& start, int formation,
                              const kernels::Trail<2>& trail) {
  const double angle =
      angle_of_arc(lattice.speed(), formation, start, lattice.to_model(trail.first.position));
  if (trail.beyond.formation < 0 || trail.beyond.formation == formation) return angle;
  const Vec<double, 2> crossing = lattice.to_model(trail.crossing);
  const auto onward = lattice.slowness(trail.beyond.formation, trail.beyond.position) * trail.heading_beyond;
  const auto wanted = incident(lattice, formation, trail.crossing, trail.beyond.formation, onward);
  if (!wanted) return angle;
  const double at_crossing = 2 * radians_of(crossing - start) - angle;  // of an arc
  const double turn = less_than_a_turn(radians_of(*wanted) - at_crossing);
  // A greater turn means a diffraction, or a ray that is no arc.
  if (!(std::abs(turn) * norm(crossing - start) < crossing_error * lattice.length())) return angle;
  // A change of slowness across the ray is carried along it, and so turns it less in slower rock.
  const WaveSpeed& speed = lattice.speed();
  return angle + turn * speed.velocity(formation, start).value / speed.velocity(formation, crossing).value;
}

bool is_in_sight(const Lattice& lattice, const Site& source, const kernels::Waypoint<2>& point) {
  const int formation = lattice.formation_of(point.position, point.formation);
  const Vec<double, 2> start = lattice.to_cells(source.position);
  const kernels::Span around = lattice.strata().touching(start);
  return around.begin <= formation && formation < around.end &&
         lattice.strata().joins(formation, start, lattice.to_cells(point.position));
}

/// Whether the wave gained time on the straight way, as it does through a faster formation.
bool came_by_detour(const Lattice& lattice, const Site& source, const kernels::Waypoint<2>& point) {
  const int formation = lattice.formation_of(point.position, point.formation);
  const Vec<double, 2> chord = point.position - source.position;
  const double a_cell = lattice.length() * lattice.slowness(formation, source.position + chord / 2.0);
  return point.time * lattice.seconds() < (norm(chord) - direct_error) * a_cell;
}

/// Near an interface a path's first legs may be slivers that point anywhere, and a later point is a better
/// guide.
std::optional<kernels::Waypoint<2>> point_to_aim_at(const Lattice& lattice, const Site& source,
                                                    const kernels::Trail<2>& trail) {
  if (!lattice.view().is_cut()) return std::nullopt;
  if (is_in_sight(lattice, source, trail.distant) && !came_by_detour(lattice, source, trail.distant))
    return trail.distant;
  if (trail.first.formation >= 0 && is_in_sight(lattice, source, trail.resolved)) return trail.resolved;
  return std::nullopt;
}

}  // namespace

Vec<double, 2> take_off(const Lattice& lattice, const Site& source, kernels::Trail<2> trail) {
  if (const std::optional<kernels::Waypoint<2>> aim = point_to_aim_at(lattice, source, trail)) {
    trail.first = *aim;
    if (norm(trail.crossing - source.position) < norm(aim->position - source.position))
      trail.beyond.formation = -1;
  }
  const int formation = lattice.formation_of(trail.first.position, trail.first.formation);
  const double angle = angle_toward_interface(lattice, lattice.to_model(source.position), formation, trail);
  const Vec<double, 2> heading(std::sin(angle), std::cos(angle));
  return leaving(lattice, source, formation, lattice.slowness(formation, source.position) * heading);
}

Vec<double, 2> leaving(const Lattice& lattice, const Site& site, int formation,
                       const Vec<double, 2>& slowness) {
  if (formation == site.formation || !site.exists()) return slowness;
  return incident(lattice, site.formation, site.position, formation, slowness).value_or(slowness);
}

}  // namespace raytrace::search
