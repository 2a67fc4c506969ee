#pragma once

#include <cstring>

#include "cpu/lanes.hpp"
#include "kernels/eikonal/sweep.hpp"

namespace raytrace::cpu {
namespace {

/// Sweeps tiles of one source side by side, one to a lane, in a 3-D lattice with no cut cells. The tiles must
/// not lean on each other. Each node gets the same bits as from LatticeSweep::sweep_tile.
template <class Front>
class TilePacket {
 public:
  using Sweep = kernels::LatticeSweep<Front>;

  RT_INLINE explicit TilePacket(const Sweep& sweep) : sweep_(sweep), shape_(sweep.lattice.shape) {}

  /// Takes in the tile at these places if it is due, and sweeps once the lanes are full.
  RT_INLINE void offer(const Vec<int, 3>& place) {
    const Vec<int, 3> tile = sweep_.tile_at(place);
    if (!sweep_.take(shape_.tile(tile), 0)) return;
    if (place.z % tiles_a_line == 0) prefetch_after(tile);
    tiles_[count_++] = tile;
    if (count_ == N::count) flush();
  }

  RT_INLINE void flush() {
    if (count_ > 0) sweep_tiles();
    count_ = 0;
  }

 private:
  using N = Lanes<float>;
  using Shape = kernels::LatticeShape<3>;
  /// A tile's column of nodes is one block of a register.
  static constexpr int side = Shape::tile_side, margin = Shape::margin, span = side + 2 * margin;
  static_assert(side == block_lanes<float> && span == 2 * side);

  static constexpr int tiles_a_line = 4;  ///< of the cache

  /// Asks for the next line of the cache down each column, or up it. A packet reads too many columns for the
  /// processor to foresee that.
  RT_INLINE void prefetch_after(const Vec<int, 3>& tile) const {
    constexpr int to_second_level = 2;
    const int next =
        tile.z + (kernels::unpacked<3>(sweep_.direction, 1).z != 0 ? -tiles_a_line : tiles_a_line);
    const int first = shape_.node(side * Vec<int, 3>(tile.x, tile.y, clamp(next, 0, shape_.tiles.z - 1)));
    for (int i = -margin; i < side + margin; ++i) {
      for (int j = 0; j < side; ++j) {
        const int node = first + i * shape_.stride.x + j * shape_.stride.y;
        __builtin_prefetch(sweep_.paces.values + node, 0, to_second_level);
        if (0 <= i && i < side) __builtin_prefetch(sweep_.lattice.slowness + node, 0, to_second_level);
      }
    }
  }

  RT_INLINE static int held_at(const Vec<int, 3>& node) {
    return ((node.x + margin) * span + node.y + margin) * span + node.z + margin;
  }

  /// A column of each tile, from a node on.
  RT_INLINE void load(const float* all, const Vec<int, 3>& node, N* column) const {
    const float* start = all + dot(node, shape_.stride);
    Register<float> rows[side];
    RT_UNROLL
    for (int i = 0; i < side; ++i)
      rows[i] = load_blocks<float>([&](int block) RT_LAMBDA { return start + first_[block * side + i]; });
    transpose_blocks<float>(rows);
    RT_UNROLL
    for (int i = 0; i < side; ++i) column[i] = rows[i];
  }

  RT_INLINE void store(const N* column, const Vec<int, 3>& node, float* all) const {
    float* start = all + dot(node, shape_.stride);
    Register<float> rows[side];
    RT_UNROLL
    for (int i = 0; i < side; ++i) rows[i] = column[i].values;
    transpose_blocks<float>(rows);
    RT_UNROLL
    for (int i = 0; i < N::count; ++i) {
      const float* block = reinterpret_cast<const float*>(&rows[i % side]) + (i - i % side);
      std::memcpy(start + first_[i], block, side * sizeof(float));
    }
  }

  /// An idle lane repeats the first one's tile.
  RT_INLINE void gather() {
    float corners[3][N::count];
    for (int i = 0; i < N::count; ++i) {
      const Vec<int, 3> corner = side * tiles_[i < count_ ? i : 0];
      first_[i] = shape_.node(corner);
      RT_UNROLL
      for (int axis = 0; axis < 3; ++axis) corners[axis][i] = static_cast<float>(corner[axis]);
    }
    RT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      for (int step = 0; step < side; ++step) {
        const N index = load_number<N>(corners[axis]) + static_cast<float>(step);
        from_source_[axis][step] = index * shape_.spacing[axis] - *sweep_.paces.sources[axis];
      }
    }
    const float* paces = sweep_.paces.values;
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) {
        const int beyond = j < margin ? j - margin : j + margin;
        for (const Vec<int, 3>& node : {Vec<int, 3>(i, j, -margin), Vec<int, 3>(i, j, margin),
                                        Vec<int, 3>(i, beyond, 0), Vec<int, 3>(beyond, i, 0)})
          load(paces, node, &paces_[held_at(node)]);
        load(sweep_.lattice.slowness, {i, j, 0}, &slownesses_[(i * side + j) * side]);
      }
    }
  }

  RT_OUTLINE void sweep_tiles() {
    gather();
    const kernels::CutLattice<3>& lattice = sweep_.lattice;
    const int* visits = lattice.visits + std::int64_t{sweep_.direction} * lattice.visit_count;
    MaskOf<N> moved = !all_lanes<N>();
    for (int i = 0; i < lattice.visit_count; ++i) {
      const Vec<int, 3> node = kernels::unpacked<3>(visits[i], Shape::tile_bits);
      N* pace = &paces_[held_at(node)];
      const auto pace_beside = [&](int axis, int steps) RT_LAMBDA {
        return abs(pace[steps * (axis == 0 ? span * span : axis == 1 ? span : 1)]);
      };
      const MaskOf<N> is_passable = slownesses_[visits[i]] > N(0);
      const auto sheet_of = [&](int lane) RT_LAMBDA {
        return lattice.node_sheets[first_[lane] + dot(node, shape_.stride)];
      };
      const N wanted = Front::plain_pace(
          lattice, Vec<N, 3>(from_source_[0][node.x], from_source_[1][node.y], from_source_[2][node.z]),
          select(is_passable, slownesses_[visits[i]], N(1)), sheet_of, pace_beside);
      const MaskOf<N> moves = is_passable && sweep_.moves(*pace, wanted);
      *pace = select(moves, wanted, *pace);
      moved = moves || moved;
    }
    if (!any(moved)) return;
    for (int column = 0; column < side * side; ++column) {
      const Vec<int, 3> node = {column / side, column % side, 0};
      store(&paces_[held_at(node)], node, sweep_.paces.values);
    }
    for_each_lane(moved, [&](int i) RT_LAMBDA {
      if (i < count_) sweep_.wake_around(shape_.tile(tiles_[i]), 0);
    });
  }

  const Sweep sweep_;
  const Shape shape_;
  Vec<int, 3> tiles_[N::count];
  int count_ = 0;
  int first_[N::count];  ///< the first node of each tile
  N from_source_[3][side];
  N paces_[span * span * span];  ///< with the nodes that the tiles lean on
  N slownesses_[side * side * side];
};

}  // namespace
}  // namespace raytrace::cpu
