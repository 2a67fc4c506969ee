#pragma once

#include <cstdint>

#include "kernels/eikonal/time_field.hpp"

namespace raytrace::kernels {

/// A point to follow a source's first break back from.
template <int D>
struct Target {
  Vec<double, D> position;
  int source;
};

/// A point of a least-time path, and the formation of the leg that leads to it; -1 if that is no doubt.
template <int D>
struct Waypoint {
  Vec<double, D> position;
  double time;
  int formation;
};

/// What a least-time path does at its two ends.
template <int D>
struct Trail {
  double time;             ///< NaN if there is no path
  Vec<double, D> heading;  ///< of the ray at the target
  Waypoint<D> first;       ///< after the source
  Waypoint<D> resolved;    ///< the first that is far enough from it for the lattice to tell its direction
  Waypoint<D> distant;     ///< likewise, where an interface beside the source has disturbed the front
  /// Where the path leaves the formation of its first leg, and how it goes on: at the nearest point that is
  /// far enough from the source for the lattice to tell. `beyond.formation` is -1 if it never does.
  Vec<double, D> crossing;
  Waypoint<D> beyond;
  Vec<double, D> heading_beyond;
  int last_formation;  ///< of the leg that gave `heading`
  int waypoints;
  bool is_lost;  ///< it was joined to the source by a straight line from afar
};

/// Follows first breaks from targets back to their sources: along the ray of the time's gradient through
/// plain cells, and from face to face by Fermat's principle through cut ones.
template <class Front>
struct Backtrack {
  static constexpr int D = Front::dimension;
  using Point = Vec<double, D>;

  CutLattice<D> lattice;
  Paces<D> paces;
  const Point* sources;
  const Target<D>* targets;
  Trail<D>* trails;
  /// If set, each path is also written from `starts[index]` on, target first.
  const std::int64_t* starts = nullptr;
  Waypoint<D>* waypoints = nullptr;

  RT_INLINE void operator()(int index) const {
    const Target<D>& target = targets[index];
    const Point source = sources[target.source];
    const TimeField<Front> field(lattice, paces, target.source, source);
    Trail<D>& trail = trails[index];
    trail = {.time = field.time_at(target.position), .beyond = {.formation = -1}, .last_formation = -1};
    if (!(trail.time >= 0)) return;

    Walk walk = {{target.position, trail.time, -1}, field.slope_at(target.position)};
    const auto record = [&](const Waypoint<D>& point) RT_LAMBDA {
      if (waypoints != nullptr) waypoints[starts[index] + trail.waypoints] = point;
      ++trail.waypoints;
    };
    Waypoint<D> trusted = walk.at;  // the start of the latest leg whose heading can be trusted
    Point trusted_heading = {};
    Chord chord = {target.position, target.position};
    double travelled = 0, longest = 0;
    for (bool done = false; !done;) {
      // A path that has had a leg for every node goes round in circles.
      Leg<D> leg = trail.waypoints < lattice.node_count ? next_leg(field, source, walk) : Leg<D>{};
      if (!leg.exists()) {
        trail.is_lost = norm(walk.at.position - source) > seeded_cells;
        leg = {source, 0, walk.at.time, walk.at.formation, true};
      }
      done = leg.from_source;
      const Point along = walk.at.position - leg.start;
      const Point heading = along / max(norm(along), field.touching);
      if (travelled < sliver_cells && norm(along) >= longest) {
        longest = norm(along);
        trail.heading = walk.slope.is_plain ? walk.slope.heading : heading;
        trail.last_formation = leg.formation;
      }
      travelled += norm(along);
      chord.shorten(walk.at.position);
      if (leg.formation >= 0) {
        if (walk.at.formation >= 0 && leg.formation != walk.at.formation) {
          chord = {walk.at.position, walk.at.position};
          trail.crossing = walk.at.position;
          trail.beyond = trusted;
          trail.heading_beyond = trusted_heading;
        }
        const bool first_in_pieces = trusted.formation < 0;
        if (first_in_pieces || norm(walk.at.position - source) > resolved_cells) {
          trusted = {walk.at.position, walk.at.time, leg.formation};
          trusted_heading = D == 2 ? heading : chord.heading_from(leg.start);
        }
        walk.at.formation = leg.formation;
      }
      trail.first = {walk.at.position, walk.at.time, leg.formation};
      const double distance = trail.waypoints == 0 ? huge<double> : norm(walk.at.position - source);
      if (distance > resolved_cells) trail.resolved = trail.first;
      if (distance > distant_cells) trail.distant = trail.first;
      record(trail.first);
      walk.at.position = leg.start;
      walk.at.time = leg.start_time;
      walk.slope = walk.next_slope;
      walk.note_progress();
    }
    record({source, 0, trail.first.formation});
  }

 private:
  /// Past the corners of the cells that are seeded around a source.
  static constexpr double seeded_cells = 6;
  /// Nearer the source than this, the lattice is too coarse for the front's direction.
  static constexpr double resolved_cells = 2;
  /// A path strays by a fifth of a cell beside an interface, which is a degree from this far.
  static constexpr double distant_cells = 12;
  /// Shorter legs may point anywhere, so the heading at a target is that of the longest leg this near it.
  static constexpr double sliver_cells = 0.1;
  /// A leg that starts this near the source starts on it: what is left would have no direction to speak of.
  static constexpr double on_source = 1e-3;

  /// Along a surface a path zigzags from facet to facet, and only a chord of a cell or two gives its heading.
  struct Chord {
    Point end, next_end;

    RT_INLINE void shorten(const Point& reached) {
      if (norm(next_end - reached) < 1) return;
      end = next_end;
      next_end = reached;
    }
    RT_INLINE Point heading_from(const Point& start) const {
      return (end - start) / max(norm(end - start), double{TimeField<Front>::touching});
    }
  };

  struct Walk {
    Waypoint<D> at;  ///< with the last formation that was known
    typename TimeField<Front>::Slope slope, next_slope;
    Point milestone = at.position;
    int legs_past_milestone = 0;

    RT_INLINE void note_progress() {
      ++legs_past_milestone;
      if (norm(at.position - milestone) < 1) return;
      milestone = at.position;
      legs_past_milestone = 0;
    }

    /// Along a cliff a path can zigzag between the sides of a sliver, by ever shorter legs. Few cells have
    /// so many pieces that crossing them looks the same.
    RT_INLINE int haste() const {
      constexpr int most_legs_a_cell = 24;
      return legs_past_milestone / most_legs_a_cell;
    }
  };

  /// The length of a step in plain cells. No interface is nearer to one.
  RT_INLINE double step_length() const {
    constexpr double share_of_cell = 0.9;
    float least = 1;
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) least = min(lattice.shape.spacing[axis], least);
    return share_of_cell * least;
  }

  RT_INLINE Point inside(const Point& point) const {
    const Point far = lattice.shape.template position<double>(lattice.shape.cells);
    return per_axis([](double at, double edge) RT_LAMBDA { return clamp(at, 0.0, edge); }, point, far);
  }

  RT_INLINE Leg<D> next_leg(const TimeField<Front>& field, const Point& source, Walk& walk) const {
    if (walk.slope.is_plain) {
      // Close enough that a step would leave only a stub, whose direction tells nothing.
      if (norm(walk.at.position - source) < 2 * step_length()) return {source, 0, walk.at.time, -1, true};
      if (const Leg<D> leg = descend(field, walk); leg.exists()) return leg;
    }
    const Leg<D> leg = field.leg_before(walk.at.position, walk.at.time, walk.haste());
    if (!leg.exists()) return {};
    if (norm(leg.start - source) < on_source) return {source, 0, leg.end_time, leg.formation, true};
    walk.next_slope = field.slope_at(leg.start);
    return leg;
  }

  /// The midpoint rule. None if the step ends in a cut cell, or gains much less time than the gradient
  /// promised, as it does across the floor of a valley.
  RT_INLINE Leg<D> descend(const TimeField<Front>& field, Walk& walk) const {
    constexpr double least_gain = 0.75;
    const double step = step_length();
    const Point& from = walk.at.position;
    const auto middle = field.slope_at(inside(from - (step / 2) * walk.slope.heading));
    if (!middle.is_plain) return {};
    const Point to = inside(from - step * middle.heading);
    walk.next_slope = field.slope_at(to);
    const double gain = walk.slope.time - walk.next_slope.time;
    if (!walk.next_slope.is_plain || !(gain > least_gain * step * dot(middle.heading, middle.gradient)))
      return {};
    return {to, min(walk.next_slope.time, walk.at.time), walk.at.time, -1, false};
  }
};

}  // namespace raytrace::kernels
