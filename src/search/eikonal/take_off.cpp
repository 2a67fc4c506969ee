#include "search/eikonal/take_off.hpp"

#include <cmath>
#include <optional>

#include "model/formations.hpp"
#include "physics/scatter/sheet_crossings.hpp"
#include "search/eikonal/arc_start.hpp"

namespace raytrace::search {
namespace {

/// A path may cross an interface this many cells from where the ray does.
constexpr double crossing_error = 2;
/// A direct wave's time may be early by this share of a cell's.
constexpr double direct_error = 0.05;

/// A slowness against a top, whose normal points down.
template <int D>
struct Resolved {
  Vec<double, D> along, normal;
  double squared_along;
};

Resolved<2> resolved_on_top(const model::Model& model, int formation, const Vec<double, 2>& point,
                            const Vec<double, 2>& slowness) {
  const double slope = physics::depth_at(model::top_of(model, formation).view(), point.x).slope;
  const auto along = normalised(Vec<double, 2>(1, slope));
  const double tangential = dot(slowness, along);
  return {tangential * along, {-along.z, along.x}, square(tangential)};
}

Resolved<3> resolved_on_top(const model::Model& model, int formation, const Vec<double, 3>& point,
                            const Vec<double, 3>& slowness) {
  Sample<double, 2> top = {};  // the deepest so far is the one that is there
  for (int layer = model.layers3d[formation].first_bounding_top; layer <= formation; ++layer) {
    if (const auto other = model.layers3d[layer].top.sample(point.x, point.y); other.value >= top.value)
      top = other;
  }
  const auto normal = normalised(Vec<double, 3>(-top.gradient[0], -top.gradient[1], 1));
  const Vec<double, 3> along = slowness - dot(slowness, normal) * normal;
  return {along, normal, squared_norm(along)};
}

/// Snell's law: the slowness with which a ray must leave `formation` at a point of its top or base, to go on
/// in the formation `next` with the slowness `onward`. None past the critical angle.
template <int D>
std::optional<Vec<double, D>> incident(const Lattice<D>& lattice, int formation, const Vec<double, D>& point,
                                       int next, const Vec<double, D>& onward) {
  const bool goes_down = next > formation;
  const Resolved<D> parts = resolved_on_top(lattice.speed().model(), goes_down ? formation + 1 : formation,
                                            lattice.to_model(point), onward);
  if (lattice.speed().is_anisotropic()) {
    const physics::Sheet<double, D> sheet = lattice.speed().sheet(formation, lattice.to_model(point));
    const physics::SheetCrossings<D> crossings(sheet, parts.along, parts.normal, 1);
    if (crossings.count() < 2) return std::nullopt;
    return parts.along + crossings.root(goes_down ? crossings.count() - 1 : 0) * parts.normal;
  }
  const double normal_squared = square(lattice.slowness(formation, point)) - parts.squared_along;
  if (!(normal_squared > 0)) return std::nullopt;
  return parts.along + std::copysign(std::sqrt(normal_squared), goes_down ? 1 : -1) * parts.normal;
}

/// The ray is an arc that bends toward slow rock, and its chord is turned by half as much as it is. That is
/// exact in a constant gradient; if the gradient changes evenly, what counts is that at a third of the way.
template <int D>
ArcStart<D> start_of_arc(const WaveSpeed<D>& speed, int formation, const Vec<double, D>& start,
                         const Vec<double, D>& end) {
  const Vec<double, D> chord = end - start;
  return ArcStart<D>::of_arc(chord, speed.velocity(formation, start + chord / 3.0).gradient,
                             speed.velocity(formation, start + chord / 2.0).value);
}

/// By the path's first leg, which is in this formation.
template <int D>
ArcStart<D> toward_interface(const Lattice<D>& lattice, const Vec<double, D>& start, int formation,
                             const kernels::Trail<D>& trail) {
  const WaveSpeed<D>& speed = lattice.speed();
  const ArcStart<D> arc = start_of_arc(speed, formation, start, lattice.to_model(trail.first.position));
  if (trail.beyond.formation < 0 || trail.beyond.formation == formation) return arc;
  const Vec<double, D> crossing = lattice.to_model(trail.crossing);
  const auto onward =
      lattice.slowness_toward(trail.beyond.formation, trail.beyond.position, trail.heading_beyond);
  const auto wanted = incident(lattice, formation, trail.crossing, trail.beyond.formation, onward);
  if (!wanted) return arc;
  const auto turn = arc.turn_to_end_as(crossing - start, speed.heading_of(formation, crossing, *wanted));
  // A greater turn means a diffraction, or a ray that is no arc.
  if (!(ArcStart<D>::size_of(turn) * norm(crossing - start) < crossing_error * lattice.length())) return arc;
  // A change of slowness across the ray is carried along it, and so turns it less in slower rock.
  return arc.turned(speed.velocity(formation, start).value * turn /
                    speed.velocity(formation, crossing).value);
}

template <int D>
bool is_in_sight(const Lattice<D>& lattice, const Site<D>& source, const kernels::Waypoint<D>& point) {
  const int formation = lattice.formation_of(point.position, point.formation);
  const Vec<double, D> start = lattice.to_cells(source.position);
  const kernels::Span around = lattice.strata().touching(start);
  return around.begin <= formation && formation < around.end &&
         lattice.strata().tops().joins(formation, start, lattice.to_cells(point.position));
}

/// Whether the wave gained time on the straight way, as it does through a faster formation.
template <int D>
bool came_by_detour(const Lattice<D>& lattice, const Site<D>& source, const kernels::Waypoint<D>& point) {
  const int formation = lattice.formation_of(point.position, point.formation);
  const Vec<double, D> chord = point.position - source.position;
  const double a_cell =
      lattice.length() *
      lattice.speed().slowness_along(formation, lattice.to_model(source.position + chord / 2.0), chord);
  return point.time * lattice.seconds() < (norm(chord) - direct_error) * a_cell;
}

/// Near an interface a path's first legs may be slivers that point anywhere, and a later point is a better
/// guide.
template <int D>
std::optional<kernels::Waypoint<D>> point_to_aim_at(const Lattice<D>& lattice, const Site<D>& source,
                                                    const kernels::Trail<D>& trail) {
  if (!lattice.view().is_cut()) return std::nullopt;
  if (is_in_sight(lattice, source, trail.distant) && !came_by_detour(lattice, source, trail.distant))
    return trail.distant;
  if (trail.first.formation >= 0 && is_in_sight(lattice, source, trail.resolved)) return trail.resolved;
  return std::nullopt;
}

}  // namespace

template <int D>
Vec<double, D> take_off(const Lattice<D>& lattice, const Site<D>& source, kernels::Trail<D> trail) {
  if (const std::optional<kernels::Waypoint<D>> aim = point_to_aim_at(lattice, source, trail)) {
    trail.first = *aim;
    if (norm(trail.crossing - source.position) < norm(aim->position - source.position))
      trail.beyond.formation = -1;
  }
  const int formation = lattice.formation_of(trail.first.position, trail.first.formation);
  const Vec<double, D> heading =
      toward_interface(lattice, lattice.to_model(source.position), formation, trail).direction();
  return leaving(lattice, source, formation, lattice.slowness_toward(formation, source.position, heading));
}

template <int D>
Vec<double, D> leaving(const Lattice<D>& lattice, const Site<D>& site, int formation,
                       const Vec<double, D>& slowness) {
  if (formation == site.formation || !site.exists()) return slowness;
  return incident(lattice, site.formation, site.position, formation, slowness).value_or(slowness);
}

template Vec<double, 2> take_off(const Lattice<2>&, const Site<2>&, kernels::Trail<2>);
template Vec<double, 3> take_off(const Lattice<3>&, const Site<3>&, kernels::Trail<3>);
template Vec<double, 2> leaving(const Lattice<2>&, const Site<2>&, int, const Vec<double, 2>&);
template Vec<double, 3> leaving(const Lattice<3>&, const Site<3>&, int, const Vec<double, 3>&);

}  // namespace raytrace::search
