#pragma once

#include "kernels/eikonal/cut_lattice.hpp"
#include "kernels/eikonal/isotropic_front.hpp"
#include "kernels/eikonal/paces.hpp"

namespace raytrace::kernels {

/// The last straight stretch of the quickest path to a point.
template <int D>
struct Leg {
  Vec<double, D> start;
  double start_time = 0;
  double end_time = huge<double>;
  int formation = -1;  ///< -1 in a plain cell
  bool from_source = false;

  RT_INLINE bool exists() const { return end_time < huge<double>; }
};

/// The legs of the trails back to one source, found by Fermat's principle from the faces around a point.
template <class Front>
class TrailLegs {
 public:
  static constexpr int D = Front::dimension;
  using Point = Vec<double, D>;

  /// A point this near a piece is in it: several times the grain to which vertices are rounded.
  static constexpr double touching = 1e-5;

  RT_INLINE TrailLegs(const CutLattice<D>& lattice, const Paces<D>& paces, int source, const Point& position)
      : lattice_(lattice), paces_(paces), index_(source), source_(position) {}

  /// For a point whose time is not known. A face that it lies on is the last resort, as interpolating along
  /// that would cut off the ridge where a head wave overtakes the direct one.
  RT_INLINE Leg<D> first_leg(const Point& point) const {
    // Rounding tilts a sliver of a triangle, which can leave a crack between the pieces on its two sides.
    constexpr int tries = D == 2 ? 2 : 2 * widenings;
    Leg<D> leg;
    double reach = touching;
    for (int i = 0; i < tries && !leg.exists(); ++i) {
      leg = leg_to(point, reach, huge<double>, i % 2 == 1);
      if (i % 2 == 1) reach *= widening;
    }
    return leg;
  }

  /// For a point that the wave passes at `time`: a leg that leads away from it, to somewhere earlier. Among
  /// slivers, nodes may differ by less than their error, so a point that has none looks farther afield.
  /// Each degree of `haste` starts one widening on, and so rules out shorter legs.
  RT_INLINE Leg<D> leg_before(const Point& point, double time, int haste) const {
    Leg<D> leg;
    double reach = touching;
    for (int i = 0; i <= widenings && !leg.exists(); ++i, reach *= widening) {
      if (i >= min(haste, int{widenings})) leg = leg_to(point, reach, time, false);
    }
    return leg;
  }

 protected:
  static constexpr int corner_count = 1 << D;

  RT_INLINE float pace_at(int node) const { return paces_.template pace<float>(node, index_); }

  const CutLattice<D>& lattice_;
  const Paces<D>& paces_;
  int index_;
  Point source_;

 private:
  static constexpr double widening = 35;
  static constexpr int widenings = 3;  ///< to under half a cell
  /// The source's own nodes were seeded by straight paths, and must not come before one by a rounding.
  static constexpr double as_quick = 1 + 1e-3;

  /// A face's vertices, with their offsets from the first corner of their cell.
  struct Corners {
    Vertex<D> at[D];
    const physics::Sheet<float, D>* sheets[D];

    /// How far a point is outside the face's piece, if this face is the one that it is farthest beyond.
    RT_INLINE double height_of(const Point& offset) const {
      const Point origin = vec_cast<double>(at[0].offset), u = vec_cast<double>(at[1].offset) - origin;
      if constexpr (D == 2) {
        return cross(u, offset - origin) / norm(u);
      } else {
        const Point normal = cross(u, vec_cast<double>(at[2].offset) - origin);
        return dot(normal, offset - origin) / norm(normal);
      }
    }
  };

  /// The quickest leg through the pieces and plain cells within `reach` of a point.
  RT_RARE Leg<D> leg_to(const Point& point, double reach, double before, bool may_be_short) const {
    const LatticeShape<D>& shape = lattice_.shape;
    const Point corner = per_axis([&](double) RT_LAMBDA { return reach; }, point);
    const Vec<int, D> low = shape.cell_at(point - corner), more = shape.cell_at(point + corner) - low;
    Leg<D> best;
    for (int i = 0; i < corner_count; ++i) {
      const Vec<int, D> step = unpacked<D>(i, 1), cell = low + step;
      if (dot(step, more) != sum_of(step)) continue;
      const Search search = {point, shape.template position<double>(cell), reach, before, may_be_short};
      const Span pieces = lattice_.pieces_in(cell);
      if (pieces.begin == pieces.end)
        try_piece(
            search, 2 * D * (D - 1), -1, [&](int face) { return face_of_cell(cell, face); }, best);
      for (int j = pieces.begin; j < pieces.end; ++j) {
        const Piece<D>& piece = lattice_.pieces[j];
        const auto face_at = [&](int face) { return corners_of(lattice_.faces[piece.first_face + face]); };
        try_piece(search, piece.end_face - piece.first_face, piece.formation, face_at, best);
      }
    }
    return best;
  }

  RT_INLINE Corners corners_of(const Face<D>& face) const {
    Corners corners;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      corners.at[i] = lattice_.vertices[face.vertices[i]];
      corners.sheets[i] = lattice_.vertex_rock(face.vertices[i]).sheet;
    }
    return corners;
  }

  /// Each side of a square, or half of a side of a cube.
  RT_INLINE Corners face_of_cell(const Vec<int, D>& cell, int face) const {
    const int axis = face % D, far = face / D % 2, half = face / (2 * D);
    Corners corners;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      Vec<int, D> step = {};
      step[axis] = far;
      if constexpr (D == 2) {
        step[1 - axis] = (far == axis) == (i == 1) ? 1 : 0;
      } else {
        const int turn = i == 0 || far == 1 ? i : 3 - i;
        step[(axis + 1) % 3] = (turn == 1) == (half == 0) ? 1 : 0;
        step[(axis + 2) % 3] = (turn == 2) == (half == 0) ? 1 : 0;
      }
      const int node = lattice_.shape.node(cell + step);
      corners.at[i] = {lattice_.shape.template position<float>(step), node, lattice_.slowness[node]};
      corners.sheets[i] = lattice_.node_rock(node).sheet;
    }
    return corners;
  }

  struct Search {
    Point point, cell_origin;
    double reach;
    double before;      ///< the leg must start earlier
    bool may_be_short;  ///< the point may lie on the face that it starts from
  };

  template <class FaceAt>
  RT_INLINE void try_piece(const Search& search, int faces, int formation, FaceAt face_at,
                           Leg<D>& best) const {
    const Point offset = search.point - search.cell_origin, from_source = search.point - source_;
    for (int face = 0; face < faces; ++face) {
      if (face_at(face).height_of(offset) > search.reach) return;
    }
    double source_outside = -huge<double>;
    Blend here, at_source;
    for (int face = 0; face < faces; ++face) {
      const Corners corners = face_at(face);
      source_outside = max(corners.height_of(offset - from_source), source_outside);
      for (int i = 0; i < D; ++i) {
        here.add(corners.at[i], corners.sheets[i], offset);
        at_source.add(corners.at[i], corners.sheets[i], offset - from_source);
      }
    }
    if (here.weight == 0) return;

    const double distance = max(norm(from_source), touching);
    if (source_outside <= touching) {
      const double time = Front::time_along(
          from_source, {(here.rock().slowness + at_source.rock().slowness) / 2, here.sheet});
      if (time <= best.end_time * as_quick) best = {source_, 0, time, formation, true};
    }
    for (int face = 0; face < faces; ++face) {
      const Corners corners = face_at(face);
      if (!search.may_be_short && abs(corners.height_of(offset)) <= search.reach) continue;
      FaceWave<double, D> wave;
      double earliest = huge<double>;
      RT_UNROLL
      for (int i = 0; i < D; ++i) {
        const Vertex<D>& vertex = corners.at[i];
        wave.corners[i] = vec_cast<double>(vertex.offset) - offset;
        wave.slownesses[i] = is_passable(vertex.slowness) ? vertex.slowness : here.rock().slowness;
        wave.distances[i] = max(norm(from_source + wave.corners[i]), touching);
        const float pace = pace_at(vertex.node);
        wave.times[i] = wave.distances[i] * pace;
        if (is_reached(pace)) earliest = min(wave.times[i], earliest);
      }
      if (!(earliest < min(best.end_time, search.before))) continue;
      const FacePath<double, D> path = Front::quickest(wave, here.rock(), from_source, distance);
      const double margin = best.from_source ? as_quick : 1;
      if (path.start_time < search.before && path.end_time * margin < best.end_time)
        best = {search.point + path.foot, path.start_time, path.end_time, formation, false};
    }
  }

  /// The rock at a point of a piece, from its vertices by inverse squared distance, with the nearest one's
  /// sheet.
  struct Blend {
    double weight = 0, sum = 0, nearest = 0;
    const physics::Sheet<float, D>* sheet = nullptr;

    RT_INLINE void add(const Vertex<D>& vertex, const physics::Sheet<float, D>* its_sheet,
                       const Point& offset) {
      if (!is_passable(vertex.slowness)) return;
      const double near = 1 / (squared_norm(vec_cast<double>(vertex.offset) - offset) + touching * touching);
      weight += near;
      sum += near * vertex.slowness;
      if (near > nearest) sheet = its_sheet;
      nearest = max(near, nearest);
    }
    RT_INLINE Rock<D> rock() const { return {static_cast<float>(sum / weight), sheet}; }
  };
};

}  // namespace raytrace::kernels
