#pragma once

#include "kernels/eikonal/crew.hpp"
#include "kernels/eikonal/cut_lattice.hpp"
#include "kernels/eikonal/isotropic_front.hpp"
#include "kernels/eikonal/paces.hpp"

namespace raytrace::kernels {

/// What a node's pace should be, given its neighbours', for the sources from `first` on that a number N
/// holds.
template <class Front, class N>
class NodeUpdate {
 public:
  static constexpr int D = Front::dimension;

  RT_INLINE NodeUpdate(const CutLattice<D>& lattice, const Paces<D>& paces, int first)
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
      const bool is_open = (D == 3 && !lattice_.is_cut()) || is_passable(lattice_.slowness[node + stride]);
      return is_open ? pace_at(node + 2 * stride) : N(unreached);
    };
    const auto sheet_of = [&](int /*lane*/) RT_LAMBDA { return lattice_.node_sheets[node]; };
    return Front::plain_pace(lattice_, vec_cast<N>(shape.template position<float>(index)) - source_,
                             lattice_.slowness[node], sheet_of, pace_beside);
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
      const Vertex<D>& apex = lattice_.vertices[lattice_.links[links.begin].vertex];
      ceiling = min(distance * pace_at(apex.node) + usual_rise * apex.slowness, never);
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
    const Vertex<D>& apex = lattice_.vertices[vertex];
    const Rock<D> rock = lattice_.vertex_rock(vertex);
    FaceWave<N, D> wave;
    N earliest = least;
    RT_UNROLL
    for (int i = 0; i < D; ++i) {
      const Vertex<D>& corner = lattice_.vertices[face.vertices[i]];
      wave.corners[i] = corner.offset - apex.offset;
      wave.slownesses[i] = corner.slowness;
      wave.distances[i] = distance_of(from_source + vec_cast<N>(wave.corners[i]));
      const N pace = pace_at(corner.node);
      wave.times[i] = select(is_reached(pace), wave.distances[i], distance) * pace;
      earliest = min(wave.times[i], earliest);
    }
    MaskOf<N> may_gain = earliest < least;
    if (!any(may_gain)) return least;
    if constexpr (D == 3) {
      may_gain = may_gain && Front::soonest(wave, rock, from_source, distance) < least;
      if (!any(may_gain)) return least;
    }
    return select(may_gain, min(Front::quickest(wave, rock, from_source, distance).end_time, least), least);
  }

  const CutLattice<D>& lattice_;
  const Paces<D>& paces_;
  int first_;
  Vec<N, D> source_;
};

}  // namespace raytrace::kernels
