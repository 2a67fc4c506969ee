#pragma once

#include <cstdint>
#include <variant>

#include "kernels/eikonal/anisotropic_front.hpp"
#include "kernels/eikonal/node_update.hpp"

namespace raytrace::kernels {

/// A pace moves only by more than this share of itself: a few of float32's roundings.
inline constexpr float settled = 5e-7F;

/// One Gauss-Seidel sweep over a lattice (Zhao, 2005), a tile at a time.
///
/// A node changes only if it would move by more than a tolerance, so sweeping a tile whose surroundings have
/// not changed does nothing. That lets such tiles be skipped, and keeps a source's paces independent of the
/// sources beside it, bit for bit.
template <class Front>
struct LatticeSweep {
  static constexpr int D = Front::dimension;

  CutLattice<D> lattice;
  Paces<D> paces;
  std::uint8_t* due;  ///< by tile, then source: whether it is to be swept. A packet uses its first source's
  int* changed;       ///< set to 1 if any node changes
  int direction;      ///< a bit for each axis that is swept backward, as `unpacked` reads them
  float least_rise;   ///< as `settled`, for a pace that would grow

  /// The sweeps in each direction follow each other so that only one axis turns at a time, and those that go
  /// down come first, as most sources are near the surface.
  static int direction_of(int sweep) {
    const int turn = sweep % (1 << D), gray = turn ^ (turn >> 1);
    return (gray << 1 | gray >> (D - 1)) % (1 << D);
  }

  /// The tile that comes at these places along each axis. Those with lesser places must have been swept, and
  /// in a cut lattice, whose stencils reach across corners, those that are lexicographically before it.
  /// For a lattice with no cut cells, `MayBeCut` can leave their code out.
  template <class N, bool MayBeCut = true, class Crew = Alone>
  RT_INLINE void sweep_tile(const Vec<int, D>& place, int first_source) const {
    const LatticeShape<D>& shape = lattice.shape;
    const Vec<int, D> index = tile_at(place);
    const int tile = shape.tile(index);
    if (!take<Crew>(tile, first_source)) return;

    const NodeUpdate<Front, N> update(lattice, paces, first_source);
    const Span span = lattice.tile_visits[tile];
    const int* visits = lattice.visits + std::int64_t{direction} * lattice.visit_count;
    MaskOf<N> moved = !all_lanes<N>();
    for (int i = span.begin; i < span.end; ++i) {
      if (const int visit = visits[i]; visit >= 0) {
        const Vec<int, D> at = int{shape.tile_side} * index + unpacked<D>(visit, shape.tile_bits);
        const int node = shape.node(at);
        if (!is_passable(lattice.slowness[node])) continue;
        moved = move<Crew>(paces.at(node, first_source), update.plain(at, node)) || moved;
      } else if constexpr (MayBeCut) {
        const int node = lattice.vertices[lattice.links[lattice.first_link[~visit]].vertex].node;
        moved = move<Crew>(paces.at(node, first_source), update.template cut<Crew>(~visit)) || moved;
      }
    }
    if (any(moved)) wake_around(tile, first_source);
  }

  RT_INLINE Vec<int, D> tile_at(const Vec<int, D>& place) const {
    const auto count_along = [](int at, int count, int backward)
                                 RT_LAMBDA { return backward != 0 ? count - 1 - at : at; };
    return per_axis(count_along, place, lattice.shape.tiles, unpacked<D>(direction, 1));
  }

  /// Whether a tile is due, which it then no longer is.
  template <class Crew = Alone>
  RT_INLINE bool take(int tile, int source) const {
    if (flag(tile, source) == 0) return false;
    Crew::meet();
    flag(tile, source) = 0;
    return true;
  }

  /// A second-order update may overshoot while its neighbours are still falling, so paces must be able to
  /// rise.
  template <class N>
  RT_INLINE MaskOf<N> moves(const N& old, const N& wanted) const {
    return old > N(0) && (wanted < old * (1 - settled) || wanted > old * (1 + least_rise));
  }

  RT_INLINE void wake_around(int tile, int source) const {
    *changed = 1;
    constexpr int around = D == 2 ? 9 : 27;
    RT_UNROLL
    for (int i = 0; i < around; ++i) {
      int other = tile, axes_crossed = 0;
      RT_UNROLL
      for (int axis = 0, digits = i; axis < D; ++axis, digits /= 3) {
        other += (digits % 3 - 1) * lattice.shape.tile_stride[axis];
        axes_crossed += digits % 3 == 1 ? 0 : 1;
      }
      if (axes_crossed <= 1 || lattice.is_cut()) flag(other, source) = 1;
    }
  }

 private:
  RT_INLINE std::uint8_t& flag(int tile, int source) const {
    return due[std::int64_t{tile} * paces.width + source];
  }

  template <class Crew, class N>
  RT_INLINE MaskOf<N> move(float* pace, const N& wanted) const {
    const N old = load_number<N>(pace);
    const MaskOf<N> moving = moves(old, wanted);
    Crew::meet();
    store_number(select(moving, wanted, old), pace);
    return moving;
  }
};

/// A sweep of any of the fronts that the backends compile it for.
struct Sweep {
  std::variant<LatticeSweep<IsotropicFront<2>>, LatticeSweep<IsotropicFront<3>>,
               LatticeSweep<AnisotropicFront<2>>, LatticeSweep<AnisotropicFront<3>>>
      kernel;
};

}  // namespace raytrace::kernels
