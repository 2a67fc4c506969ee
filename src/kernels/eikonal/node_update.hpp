#pragma once

#include "kernels/eikonal/crew.hpp"
#include "kernels/eikonal/cut_lattice.hpp"
#include "kernels/eikonal/isotropic_front.hpp"
#include "kernels/eikonal/paces.hpp"
#include "kernels/eikonal/upwind.hpp"

namespace raytrace::kernels {

/// A plain node's pace, by upwind differences of second order, of whichever factor of the time is the
/// smoother. pace_beside(axis, steps) is that of the node so many steps on, from -2 to 2. The lanes of N may
/// hold one node for several sources, or several nodes, each with its own rock.
template <class Law, class N, class Rock, class PaceBeside>
RT_INLINE N plain_pace(const CutLattice<Law>& lattice, const Vec<N, Law::dimension>& from_source,
                       const Rock& rock, PaceBeside pace_beside) {
  constexpr int D = Law::dimension;
  using Upwind = UpwindSide<N>;
  const Vec<float, D>& spacing = lattice.shape.spacing;
  const N r2 = squared_norm(from_source);

  Vec<Upwind, D> sides;
  N reference = unreached;  // solving for the difference from it keeps float32's digits
  RT_UNROLL
  for (int axis = 0; axis < D; ++axis) {
    // Upwind is the side whose first-order derivative is the first to turn positive as the node's pace rises.
    const N &offset = from_source[axis], cells = r2 * (1 / spacing[axis]);
    const N before = pace_beside(axis, -1), after = pace_beside(axis, 1);
    const MaskOf<N> forward = before * (cells - offset) < after * (cells + offset);
    sides[axis] = {select(forward, before, after),
                   select(forward, pace_beside(axis, -2), pace_beside(axis, 2)),
                   select(forward, offset, -offset), cells};
    reference = min(sides[axis].near, reference);
  }
  const N slowness = Law::greatest_slowness(rock);
  const auto of_pace = [&](const Upwind& side) RT_LAMBDA { return side.by_pace(reference); };
  const auto of_delay = [&](const Upwind& side, float size) RT_LAMBDA {
    return side.by_delay(reference, min(reference, slowness), r2, size);
  };
  const MaskOf<N> held_up = reference > lattice.held_up_pace * slowness;
  N change = 0;
  if (any(!held_up)) change = Law::solve(per_axis(of_pace, sides), rock, r2);
  if (any(held_up))
    change = select(held_up, Law::solve(per_axis(of_delay, sides, spacing), rock, r2), change);
  const N pace = reference + change;
  return select(is_reached(reference) && pace > N(0), pace, N(unreached));
}

/// What a node's pace should be, given its neighbours', for the sources from `first` on that a number N
/// holds.
template <class Law, class N>
class NodeUpdate {
 public:
  static constexpr int D = Law::dimension;

  RT_INLINE NodeUpdate(const CutLattice<Law>& lattice, const Paces<D>& paces, int first)
      : lattice_(lattice),
        paces_(paces),
        first_(first),
        source_(per_axis([&](const float* all) RT_LAMBDA { return load_number<N>(all + first); },
                         paces.sources)) {}

  RT_INLINE N plain(const Vec<int, D>& index, int node) const {
    const LatticeShape<D>& shape = lattice_.shape;
    const auto pace_beside = [&](int axis, int steps) RT_LAMBDA {
      const int stride = steps < 0 ? -shape.stride[axis] : shape.stride[axis];
      if (steps * steps == 1) return pace_at(node + stride);
      // Beyond a node that is not plain there may be an interface.
      const bool is_open = (D == 3 && !lattice_.is_cut()) || Law::is_passable(lattice_.rock[node + stride]);
      return is_open ? pace_at(node + 2 * stride) : N(unreached);
    };
    return plain_pace(lattice_, vec_cast<N>(shape.template position<float>(index)) - source_,
                      lattice_.rock[node], pace_beside);
  }

  /// Fermat's path from the far faces of the pieces around the node. Along an interface it is a head wave.
  template <class Crew>
  RT_INLINE N cut(int cut_node) const {
    const Span links = {lattice_.first_link[cut_node], lattice_.first_link[cut_node + 1]};
    const Vec<N, D> from_source = vec_cast<N>(position_of(lattice_.links[links.begin])) - source_;
    const N distance = distance_of(from_source);
    const N never = distance * (unreached / 4);
    // In 3-D a node has some fifty faces, of which its time so far rules out most. If it rules out all, the
    // time is to rise.
    N ceiling = never;
    if constexpr (D == 3) {
      const Vertex<Law>& apex = lattice_.vertices[lattice_.links[links.begin].vertex];
      ceiling = min(distance * pace_at(apex.node) + usual_rise * Law::greatest_slowness(apex.rock), never);
    }
    N least = never;
    for (MaskOf<N> open = all_lanes<N>(); any(open); ceiling = never) {
      const auto search = [&](const Share& share)
                              RT_LAMBDA { return least_time(links, share, from_source, distance, ceiling); };
      least = select(open, Crew::least_of(search), least);
      open = open && ceiling < never && least >= ceiling;
    }
    return select(least < never * far_short_of_never, least / distance, N(unreached));
  }

 private:
  /// A time that has taken in any share of an unreached node's is over this share of that.
  static constexpr float far_short_of_never = 1e-4F;
  /// Of a cell's time: more than a cut node rises by in most sweeps.
  static constexpr float usual_rise = 0.01F;

  RT_INLINE N pace_at(int node) const { return paces_.template pace<N>(node, first_); }

  RT_INLINE static N distance_of(const Vec<N, D>& from_source) {
    return sqrt(max(squared_norm(from_source), N(least_squared_distance)));
  }

  RT_INLINE Vec<float, D> position_of(const Link& link) const {
    return lattice_.shape.template position<float>(lattice_.pieces[link.piece].cell) +
           lattice_.vertices[link.vertex].offset;
  }

  RT_INLINE N least_time(const Span& links, const Share& share, const Vec<N, D>& from_source,
                         const N& distance, N least) const {
    for (int i = links.begin + share.first_piece; i < links.end; i += share.piece_step) {
      const Link link = lattice_.links[i];
      const Piece<D>& piece = lattice_.pieces[link.piece];
      for (int face = piece.first_face + share.first_face; face < piece.end_face; face += share.face_step)
        least = quicker_from(lattice_.faces[face], link.vertex, from_source, distance, least);
    }
    return least;
  }

  RT_INLINE N quicker_from(const Face<D>& face, int vertex, const Vec<N, D>& from_source, const N& distance,
                           const N& least) const {
    RT_UNROLL
    for (const int corner : face.vertices) {
      if (corner == vertex) return least;
    }
    const Vertex<Law>& apex = lattice_.vertices[vertex];
    FaceWave<N, typename Law::Rock, D> wave;
    N earliest = least;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      const Vertex<Law>& corner = lattice_.vertices[face.vertices[i]];
      wave.corners[i] = corner.offset - apex.offset;
      wave.rocks[i] = corner.rock;
      wave.distances[i] = distance_of(from_source + vec_cast<N>(wave.corners[i]));
      const N pace = pace_at(corner.node);
      wave.times[i] = select(is_reached(pace), wave.distances[i], distance) * pace;
      earliest = min(wave.times[i], earliest);
    }
    MaskOf<N> may_gain = earliest < least;
    if (!any(may_gain)) return least;
    if constexpr (D == 3) {
      may_gain = may_gain && Law::soonest(wave, apex.rock, from_source, distance) < least;
      if (!any(may_gain)) return least;
    }
    return select(may_gain, min(Law::quickest(wave, apex.rock, from_source, distance).end_time, least),
                  least);
  }

  const CutLattice<Law>& lattice_;
  const Paces<D>& paces_;
  int first_;
  Vec<N, D> source_;
};

}  // namespace raytrace::kernels
