#pragma once

#include <vector>

#include "kernels/eikonal/cut_lattice.hpp"
#include "kernels/eikonal/isotropic_front.hpp"

namespace raytrace::search {

using Front = kernels::IsotropicFront<2>;

/// What a kernels::CutLattice views, which says what each array means.
struct LatticeArrays {
  kernels::LatticeShape<2> shape;
  int node_count = 0;
  std::vector<Front::Rock> rock;

  std::vector<int> first_piece;
  std::vector<kernels::Piece<2>> pieces;
  std::vector<kernels::Face<2>> faces;
  std::vector<kernels::Vertex<Front>> vertices;
  std::vector<int> first_link;
  std::vector<kernels::Link> links;

  std::vector<kernels::Span> tile_visits;
  std::vector<int> visits;
  int visit_count = 0;

  /// In cells, for a vertex of this piece.
  Vec<double, 2> position(const kernels::Piece<2>& piece, int vertex) const {
    const Vec<float, 2>& offset = vertices[vertex].offset;
    return vec_cast<double>(piece.cell) +
           Vec<double, 2>(offset.x / shape.spacing.x, offset.z / shape.spacing.z);
  }
};

}  // namespace raytrace::search
