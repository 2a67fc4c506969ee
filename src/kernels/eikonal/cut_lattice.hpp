#pragma once

#include <cstdint>

#include "math/vec.hpp"
#include "physics/laws/sheet.hpp"

/// The eikonal solver's kernels. Their lengths are in units of the lattice's spacing, and their times in what
/// the slowest wave takes for one.
namespace raytrace::kernels {

/// What the solver knows of a wave at a point.
template <int D>
struct Rock {
  float slowness;                         ///< along any symmetry axis; 0 where the wave cannot go
  const physics::Sheet<float, D>* sheet;  ///< with a speed of 1 along that axis; null in an isotropic model
};

RT_INLINE bool is_passable(float slowness) { return slowness > 0; }

/// A corner of a piece, with the slowness on the piece's side of any interface.
template <int D>
struct Vertex {
  Vec<float, D> offset;  ///< from the first corner of the piece's cell
  int node;
  float slowness;
};

/// A side or a triangle of a piece, by the indices of its vertices. Their order tells the outside.
template <int D>
struct Face {
  int vertices[D];
};

/// A convex part of a cell that lies in one formation.
template <int D>
struct Piece {
  Vec<int, D> cell;
  int formation;
  int first_face, end_face;
};

/// A node as a corner of one piece.
struct Link {
  int piece, vertex;
};

/// Indices from `begin` up to but not including `end`.
struct Span {
  int begin, end;
};

/// The nodes of a lattice, numbered with depth fastest, and the tiles in which they are swept.
template <int D>
struct LatticeShape {
  /// A tile has 64 nodes.
  static constexpr int tile_bits = 6 / D;
  static constexpr int tile_side = 1 << tile_bits;
  /// Unused nodes all round, which let a stencil reach out without checks.
  static constexpr int margin = 2;

  Vec<int, D> cells;
  Vec<float, D> spacing;  ///< a little under 1, so that whole cells fill the model
  Vec<int, D> tiles;
  Vec<int, D> stride;       ///< of nodes
  Vec<int, D> tile_stride;  ///< there is a margin of one tile
  int node_count, tile_count;

  static LatticeShape of(const Vec<int, D>& cells, const Vec<float, D>& spacing) {
    LatticeShape shape = {cells, spacing, {}, {}, {}, 1, 1};
    for (int axis = D - 1; axis >= 0; --axis) {
      shape.tiles[axis] = cells[axis] / tile_side + 1;
      shape.stride[axis] = shape.node_count;
      shape.tile_stride[axis] = shape.tile_count;
      shape.node_count *= shape.tiles[axis] * tile_side + 2 * margin;
      shape.tile_count *= shape.tiles[axis] + 2;
    }
    return shape;
  }

  /// A cell goes by the number of its first corner.
  RT_INLINE int node(const Vec<int, D>& index) const { return dot(index, stride) + margin * sum_of(stride); }
  RT_INLINE int tile(const Vec<int, D>& index) const { return dot(index, tile_stride) + sum_of(tile_stride); }

  template <class T>
  RT_INLINE Vec<T, D> position(const Vec<int, D>& index) const {
    return per_axis([](int i, float size) RT_LAMBDA { return static_cast<T>(i) * size; }, index, spacing);
  }

  /// The outer cells continue outward.
  RT_INLINE Vec<int, D> cell_at(const Vec<double, D>& point) const {
    const auto index = [](double at, float size, int count)
                           RT_LAMBDA { return static_cast<int>(clamp(at / size, 0.0, count - 1.0)); };
    return per_axis(index, point, spacing, cells);
  }
};

/// The indices that are packed in a number, so many bits each, with depth in the lowest.
template <int D>
RT_INLINE Vec<int, D> unpacked(int packed, int bits) {
  Vec<int, D> index;
  RT_UNROLL
  for (int axis = 0; axis < D; ++axis) index[axis] = (packed >> (bits * (D - 1 - axis))) & ((1 << bits) - 1);
  return index;
}

/// A view of a lattice whose cells are cut along the interfaces and the topography.
///
/// A node is *plain* when all the cells around it lie whole in one formation. The cells around any other node
/// are kept as pieces, and their corners, those on interfaces included, are the *cut* nodes.
template <int D>
struct CutLattice {
  LatticeShape<D> shape;
  int node_count;         ///< those of the shape, then those between them on interfaces
  const float* slowness;  ///< by node of the shape; impassable unless the node is plain
  /// Where the pace is over this many times the slowness, the delay is differenced and not the pace.
  float held_up_pace = huge<float>;

  const int* first_piece;  ///< by cell, and one more; null if nothing is cut
  const Piece<D>* pieces;
  const Face<D>* faces;
  const Vertex<D>* vertices;
  const int* first_link;  ///< by cut node, and one more
  const Link* links;

  /// The order in which a sweep takes the nodes of each tile. An entry is a plain node's packed place in its
  /// tile, or ~(the index of a cut node). Tiles with no cut node share one list.
  const Span* tile_visits;
  const int* visits;  ///< all the lists, once for each direction of sweeping
  int visit_count;    ///< for one direction

  const physics::Sheet<float, D>*node_sheets = nullptr, *vertex_sheets = nullptr;

  RT_INLINE bool is_anisotropic() const { return node_sheets != nullptr; }
  RT_INLINE Rock<D> node_rock(int node) const {
    return {slowness[node], is_anisotropic() ? node_sheets + node : nullptr};
  }
  RT_INLINE Rock<D> vertex_rock(int vertex) const {
    return {vertices[vertex].slowness, is_anisotropic() ? vertex_sheets + vertex : nullptr};
  }

  RT_INLINE bool is_cut() const { return first_piece != nullptr; }

  RT_INLINE Span pieces_in(const Vec<int, D>& cell) const {
    if (!is_cut()) return {0, 0};
    return {first_piece[shape.node(cell)], first_piece[shape.node(cell) + 1]};
  }
};

}  // namespace raytrace::kernels
