#pragma once

#include <functional>
#include <vector>

#include "kernels/eikonal/anisotropic_front.hpp"

namespace raytrace::search {

/// Calls use(front) with the one that a lattice needs.
template <int D, class Use>
void with_front(const kernels::CutLattice<D>& lattice, Use use) {
  lattice.is_anisotropic() ? use(kernels::AnisotropicFront<D>()) : use(kernels::IsotropicFront<D>());
}

/// What a kernels::CutLattice views, which says what each array means.
template <int D>
struct LatticeArrays {
  kernels::LatticeShape<D> shape;
  int node_count = 0;
  std::vector<float> slowness;

  std::vector<int> first_piece;
  std::vector<kernels::Piece<D>> pieces;
  std::vector<kernels::Face<D>> faces;
  std::vector<kernels::Vertex<D>> vertices;
  std::vector<int> first_link;
  std::vector<kernels::Link> links;

  std::vector<kernels::Span> tile_visits;
  std::vector<int> visits;
  int visit_count = 0;

  std::vector<physics::Sheet<float, D>> node_sheets, vertex_sheets;

  /// In cells, for a vertex of this piece.
  Vec<double, D> position(const kernels::Piece<D>& piece, int vertex) const {
    return vec_cast<double>(piece.cell) +
           vec_cast<double>(per_axis(std::divides<float>(), vertices[vertex].offset, shape.spacing));
  }
};

}  // namespace raytrace::search
