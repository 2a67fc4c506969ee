#pragma once

#include "kernels/eikonal/cut_lattice.hpp"
#include "kernels/eikonal/isotropic_front.hpp"
#include "kernels/eikonal/paces.hpp"
#include "kernels/eikonal/upwind.hpp"

namespace raytrace::kernels {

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

  /// Upwind differences of second order, of whichever factor of the time is the smoother.
  RT_INLINE N plain(const Vec<int, D>& index, int node) const {
    const LatticeShape<D>& shape = lattice_.shape;
    const Vec<N, D> from_source = vec_cast<N>(shape.template position<float>(index)) - source_;
    const N r2 = squared_norm(from_source);

    Vec<Upwind, D> sides;
    N reference = unreached;  // solving for the difference from it keeps float32's digits
    RT_UNROLL
    for (int axis = 0; axis < D; ++axis) {
      sides[axis] = upwind(node, shape.stride[axis], from_source[axis], r2 * (1 / shape.spacing[axis]));
      reference = min(sides[axis].near, reference);
    }
    const typename Law::Rock rock = lattice_.rock[node];
    const N slowness = Law::greatest_slowness(rock);
    const auto of_pace = [&](const Upwind& side) RT_LAMBDA { return side.by_pace(reference); };
    const auto of_delay = [&](const Upwind& side, float spacing) RT_LAMBDA {
      return side.by_delay(reference, min(reference, slowness), r2, spacing);
    };
    const MaskOf<N> held_up = reference > lattice_.held_up_pace * slowness;
    N change = 0;
    if (any(!held_up)) change = Law::solve(per_axis(of_pace, sides), rock, r2);
    if (any(held_up))
      change = select(held_up, Law::solve(per_axis(of_delay, sides, shape.spacing), rock, r2), change);
    const N pace = reference + change;
    return select(is_reached(reference) && pace > N(0), pace, N(unreached));
  }

  /// Fermat's path from the far faces of the pieces around the node. Along an interface it is a head wave.
  RT_INLINE N cut(int cut_node) const {
    const Span links = {lattice_.first_link[cut_node], lattice_.first_link[cut_node + 1]};
    const Vec<N, D> from_source = vec_cast<N>(position_of(lattice_.links[links.begin])) - source_;
    const N distance = distance_of(from_source);
    const N never = distance * (unreached / 4);
    N least = never;
    for (int i = links.begin; i < links.end; ++i) {
      const Link link = lattice_.links[i];
      const Piece<D>& piece = lattice_.pieces[link.piece];
      for (int face = piece.first_face; face < piece.end_face; ++face)
        least = quicker_from(lattice_.faces[face], link.vertex, from_source, distance, least);
    }
    return select(least < never * far_short_of_never, least / distance, N(unreached));
  }

 private:
  /// A time that has taken in any share of an unreached node's is over this share of that.
  static constexpr float far_short_of_never = 1e-4F;

  using Upwind = UpwindSide<N>;

  RT_INLINE N pace_at(int node) const { return paces_.template pace<N>(node, first_); }

  RT_INLINE static N distance_of(const Vec<N, D>& from_source) {
    return sqrt(max(squared_norm(from_source), N(least_squared_distance)));
  }

  RT_INLINE Vec<float, D> position_of(const Link& link) const {
    return lattice_.shape.template position<float>(lattice_.pieces[link.piece].cell) +
           lattice_.vertices[link.vertex].offset;
  }

  /// The side whose first-order derivative is the first to turn positive as the node's pace rises.
  RT_INLINE Upwind upwind(int node, int stride, const N& offset, const N& cells) const {
    // Beyond a node that is not plain there may be an interface.
    const auto beyond = [&](int step) RT_LAMBDA {
      return Law::is_passable(lattice_.rock[node + step]) ? pace_at(node + 2 * step) : N(unreached);
    };
    const N before = pace_at(node - stride), after = pace_at(node + stride);
    const MaskOf<N> forward = before * (cells - offset) < after * (cells + offset);
    return {select(forward, before, after), select(forward, beyond(-stride), beyond(stride)),
            select(forward, offset, -offset), cells};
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
    const MaskOf<N> may_gain = earliest < least;
    if (!any(may_gain)) return least;
    return select(may_gain, min(Law::quickest(wave, apex.rock, from_source, distance).end_time, least),
                  least);
  }

  const CutLattice<Law>& lattice_;
  const Paces<D>& paces_;
  int first_;
  Vec<N, D> source_;
};

}  // namespace raytrace::kernels
